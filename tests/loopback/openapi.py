"""Request bodies against Discord's OpenAPI description (github.com/discord/discord-api-spec).

The description is not part of the project. It is looked for in ../shared/discord-api-spec beside it.
"""

import json
from functools import cache
from pathlib import Path

from jsonschema_rs import Draft202012Validator

SPEC = Path(__file__).resolve().parents[3] / "shared" / "discord-api-spec" / "openapi.json"

_OPERATIONS = {
    "sync": ("put", "/applications/{application_id}/commands"),
    "callback": ("post", "/interactions/{interaction_id}/{interaction_token}/callback"),
    "followup": ("post", "/webhooks/{webhook_id}/{webhook_token}"),
    "edit": ("patch", "/webhooks/{webhook_id}/{webhook_token}/messages/{message_id}"),
    "post": ("post", "/channels/{channel_id}/messages"),
    "edit_post": ("patch", "/channels/{channel_id}/messages/{message_id}"),
    "open_dm": ("post", "/users/@me/channels"),
}


def problem_with(request):
    """What the description has against a recorded request, or None."""
    if request.route not in _OPERATIONS:
        return None
    validator, body = _validator(request.route), _ids_as_strings(request.body)
    if validator.is_valid(body):
        return None
    error = _deepest(validator.iter_errors(body))
    return f"{request.route} at {'/'.join(map(str, error.instance_path))}: {error.message[:500]}"


def _deepest(errors):
    """Where the description offers alternatives, the one that matched furthest names the real fault."""
    causes = (
        _deepest(cause for branch in branches for cause in branch) if branches else error
        for error in errors
        for branches in [getattr(error.kind, "context", None)]
    )
    return max(causes, key=lambda error: len(error.instance_path))


@cache
def _spec():
    return json.loads(SPEC.read_bytes())


@cache
def _validator(route):
    method, path = _OPERATIONS[route]
    schema = _spec()["paths"][path][method]["requestBody"]["content"]["application/json"]["schema"]
    return Draft202012Validator(schema | {"components": _spec()["components"]})


def _ids_as_strings(value):
    """Discord takes a number as the id of an upload, a mention or the like; its description doesn't."""
    if isinstance(value, list):
        return [_ids_as_strings(item) for item in value]
    if not isinstance(value, dict):
        return value
    copy = {key: _ids_as_strings(item) for key, item in value.items()}
    if "recipient_id" in copy:
        copy["recipient_id"] = str(copy["recipient_id"])
    if mentions := copy.get("allowed_mentions"):
        mentions.update(
            {kind: list(map(str, mentions[kind])) for kind in ("roles", "users") if kind in mentions}
        )
    for key in ("attachments", "default_values"):
        for item in copy.get(key) or ():
            item["id"] = str(item["id"])
    return copy

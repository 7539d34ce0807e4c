"""Connecting to Discord: logins, shards, the pace of requests, and the list of commands."""

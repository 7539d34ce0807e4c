FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
ENV UV_PROJECT_ENVIRONMENT=/opt/spiderbot UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /source
# The dependencies come first, so that a change to the code reuses their layer.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-default-groups --no-install-project
COPY . .
RUN uv sync --frozen --no-default-groups --no-editable

FROM python:3.11-slim
RUN useradd --uid 1000 spiderbot && install -d -m 700 -o spiderbot -g spiderbot /data /var/cache/spiderbot
COPY --from=build /opt/spiderbot /opt/spiderbot
ENV PATH=/opt/spiderbot/bin:$PATH DATABASE_URL=sqlite:////data/spiderbot.db
# With this set, the bot refuses a SQLite file that is on no volume.
ENV SPIDERBOT_IMAGE=1
# Inside a container, only a port that listens on every address can be published.
ENV TABLE_HOST=0.0.0.0
# The compiled solver is kept off the volume, so that a new image never runs an old one's.
ENV NUMBA_CACHE_DIR=/var/cache/spiderbot
USER spiderbot
RUN spiderbot compile
WORKDIR /data
VOLUME /data
ENTRYPOINT ["spiderbot"]
CMD ["run"]

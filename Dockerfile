# The engine with every first-party worker and adapter. See docs/deployment.md.
ARG NODE_VERSION=22

# The full image can compile SQLite where no prebuilt binary fits.
FROM node:${NODE_VERSION}-bookworm AS build
WORKDIR /src
COPY . .
RUN node scripts/pnpm.mjs install --frozen-lockfile \
 && node --input-type=module --eval 'import { writeBundle } from "./scripts/bundle.mjs"; writeBundle();' \
 && chmod +x dist/bin.js

FROM node:${NODE_VERSION}-bookworm-slim
COPY --from=build /src/dist /opt/iii
RUN ln -s /opt/iii/bin.js /usr/local/bin/iii \
 && install -d -o node -g node -m 700 /srv/iii/data

# By number, so that an orchestrator can tell that it is not root.
USER 1000:1000
# A config mounted at /srv/iii/config.yaml is found here.
WORKDIR /srv/iii
VOLUME /srv/iii/data

# On this host the engine refuses to start without III_TOKEN.
ENV NODE_ENV=production III_HOST=0.0.0.0 III_PORT=49134
EXPOSE 49134
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "--eval", "fetch(`http://127.0.0.1:${process.env.III_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1), () => process.exit(1))"]

# No shell comes between, so SIGTERM reaches the engine.
ENTRYPOINT ["iii"]

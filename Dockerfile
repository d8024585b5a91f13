# One image for every role. docs/deploying.md says how to use it, and how far it has been tested.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -ntp -Dmaven.test.skip -pl dist -am package \
    && mkdir unpacked \
    && tar -xzf dist/target/multiverse-*.tar.gz -C unpacked --strip-components=1

FROM eclipse-temurin:17-jre
RUN useradd --uid 10001 --create-home --home-dir /var/lib/multiverse multiverse
COPY --from=build /source/unpacked /opt/multiverse
USER 10001
WORKDIR /opt/multiverse
ENV MV_VAR=/var/lib/multiverse
ENV MV_LOG=stderr
ENV MULTIVERSE_BIND_ADDRESS=0.0.0.0
EXPOSE 5040 5040/udp 5050 5050/udp 5080 5081
HEALTHCHECK --interval=10s --start-period=120s CMD ["bash", "/opt/multiverse/config/docker/health.sh"]
ENTRYPOINT ["/opt/multiverse/bin/multiverse.sh"]
CMD ["start", "--foreground"]

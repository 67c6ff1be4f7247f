# Any pair works: Maven with JDK 17 or later, and a glibc-based JRE with bash.
ARG BUILD_IMAGE=docker.io/library/maven:3.9-eclipse-temurin-17
ARG RUNTIME_IMAGE=docker.io/library/eclipse-temurin:17-jre

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
COPY pom.xml .
COPY .mvn .mvn
COPY src src
COPY conf/jvm.options .
RUN --mount=type=cache,target=/root/.m2 mvn -B -q -Dquick package -DskipTests

# SQLite and Netty would unpack their native libraries into /tmp at each start, which fails on a
# read-only root and on a noexec tmpfs. The script lets `docker exec` run the other commands.
RUN sqlite="org/sqlite/native/Linux/$(uname -m)" \
 && jar xf target/tally.jar "$sqlite" META-INF/native \
 && mkdir -p /opt/tally/lib /opt/tally/bin \
 && cp "$sqlite"/*.so META-INF/native/*.so /opt/tally/lib \
 && cp target/tally.jar jvm.options /opt/tally \
 && echo '#!/bin/sh' > /opt/tally/bin/tally \
 && echo 'exec java @/opt/tally/jvm.options -XX:MaxRAMPercentage=70' \
      '-Djava.library.path=/opt/tally/lib -Dorg.sqlite.lib.path=/opt/tally/lib' \
      '-jar /opt/tally/tally.jar "$@"' >> /opt/tally/bin/tally \
 && chmod -R a+rX /opt/tally \
 && chmod a+x /opt/tally/bin/tally

FROM ${RUNTIME_IMAGE}
COPY --from=build /opt/tally /opt/tally
RUN ln -s /opt/tally/bin/tally /usr/local/bin/tally \
 && groupadd --gid 10001 tally \
 && useradd --uid 10001 --gid tally --home-dir /data --no-create-home tally \
 && install -d -o tally -g tally -m 0750 /data

# A number, so that Kubernetes can verify runAsNonRoot.
USER 10001:10001
WORKDIR /data
ENV TALLY_HOST=0.0.0.0 TALLY_DATA=/data SQLITE_TMPDIR=/data LANG=C.UTF-8
VOLUME /data
EXPOSE 8080

# Bash alone, so that the image needs no curl and the probe starts no second JVM.
HEALTHCHECK --interval=10s --timeout=3s --start-period=60s \
  CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/${TALLY_PORT:-8080} && printf 'GET /health/ready HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ $status = 200 ]"]

ENTRYPOINT ["tally"]
CMD ["serve"]

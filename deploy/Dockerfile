# One image for executors, drivers, the master and nodes. From the top of the source tree, after `mvn package`:
#   docker build --file deploy/Dockerfile --tag IMAGE dist/target
FROM eclipse-temurin:17-jdk AS unpacked
ADD hibana-*.tar.gz /unpacked/
RUN mv /unpacked/hibana-* /opt/hibana

# A JDK, because `hibana run` and `hibana shell` compile.
FROM eclipse-temurin:17-jdk
COPY --from=unpacked /opt/hibana /opt/hibana
RUN useradd --uid 10001 --no-create-home --home-dir /tmp hibana
# A number, by which Kubernetes can tell that it is not root.
USER 10001
WORKDIR /tmp
ENTRYPOINT ["/opt/hibana/bin/hibana"]

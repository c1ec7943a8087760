<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hibana</groupId>
    <artifactId>hibana-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>hibana-benchmarks</artifactId>
  <name>Hibana benchmarks</name>
  <description>Reproduces the published figures; start it with benchmarks/run.</description>

  <dependencies>
    <dependency>
      <groupId>dev.hibana</groupId>
      <artifactId>hibana-examples</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.hibana</groupId>
      <artifactId>hibana-cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.hibana</groupId>
      <artifactId>hibana-shell</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.hibana</groupId>
      <artifactId>hibana-fs</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-server</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.ratis</groupId>
      <artifactId>ratis-metrics-default</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.hibana</groupId>
      <artifactId>hibana-core</artifactId>
      <type>test-jar</type>
    </dependency>
  </dependencies>

  <profiles>
    <!-- For benchmarks/fuzz. The targets use none of Jazzer's classes, so they compile without it. -->
    <profile>
      <id>fuzz</id>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>

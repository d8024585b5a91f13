<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>multiverse</groupId>
    <artifactId>multiverse-parent</artifactId>
    <version>1.0.0</version>
  </parent>
  <artifactId>multiverse-simpleclient</artifactId>

  <properties>
    <!-- A bot's action records its own failure, so callers may drop its future. -->
    <errorprone.module>-Xep:FutureReturnValueIgnored:OFF</errorprone.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>multiverse</groupId>
      <artifactId>multiverse-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
    </dependency>
    <dependency>
      <groupId>com.j2html</groupId>
      <artifactId>j2html</artifactId>
      <version>1.6.0</version>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
      <version>1.87</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

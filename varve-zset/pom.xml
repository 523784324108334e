<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.varve</groupId>
    <artifactId>varve</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>varve-zset</artifactId>
  <description>Z-sets in memory, on the JDK alone</description>

  <properties>
    <maven.source.skip>false</maven.source.skip>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <api.sources>io/varve/zset/*.java</api.sources>
  </properties>

</project>

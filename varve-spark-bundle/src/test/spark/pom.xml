<?xml version="1.0" encoding="UTF-8"?>
<!-- One release of Spark with its own libraries. It has no parent, whose versions would replace them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.varve</groupId>
  <artifactId>spark-release</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala}</artifactId>
      <version>${release}</version>
    </dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.varve</groupId>
    <artifactId>varve</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>varve-spark-bundle</artifactId>
  <description>One jar for spark-submit and --jars, with every library under a name of Varve's</description>

  <dependencies>
    <dependency>
      <groupId>io.varve</groupId>
      <artifactId>varve-spark</artifactId>
    </dependency>
    <dependency>
      <groupId>io.varve</groupId>
      <artifactId>varve-cli</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>io.varve</groupId>
          <artifactId>varve-duckdb</artifactId>
        </exclusion>
        <!-- A cluster has its own connectors for these clouds, and its own drivers. -->
        <exclusion><groupId>com.azure</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.google.auth</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.postgresql</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.xerial</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.microsoft.sqlserver</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <!-- Shading its own output again would keep stale classes. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <excludes>
                  <!-- The cluster's own storage and logging. -->
                  <exclude>org.apache.hadoop:*</exclude>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>commons-logging:*</exclude>
                  <!-- Native code cannot be renamed. Spark has the two codecs. -->
                  <exclude>org.xerial.snappy:*</exclude>
                  <exclude>com.github.luben:*</exclude>
                  <exclude>org.jline:jline-native</exclude>
                  <exclude>org.jline:jline-terminal-jni</exclude>
                  <!-- Annotations. -->
                  <exclude>com.google.code.findbugs:*</exclude>
                  <exclude>jakarta.*:*</exclude>
                  <exclude>javax.annotation:*</exclude>
                  <exclude>org.apiguardian:*</exclude>
                  <exclude>org.checkerframework:*</exclude>
                  <exclude>org.jspecify:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/**</exclude>
                    <!-- The signatures of Eclipse's jars, which do not hold for this one. -->
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <!-- They would become the whole application's JDBC driver and XML parser. -->
                    <exclude>META-INF/services/java*</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation><pattern>com.fasterxml.</pattern><shadedPattern>io.varve.shaded.com.fasterxml.</shadedPattern></relocation>
                <relocation><pattern>com.google.</pattern><shadedPattern>io.varve.shaded.com.google.</shadedPattern></relocation>
                <relocation><pattern>org.codehaus.stax2.</pattern><shadedPattern>io.varve.shaded.org.codehaus.stax2.</shadedPattern></relocation>
                <relocation><pattern>com.github.rzymek.</pattern><shadedPattern>io.varve.shaded.com.github.rzymek.</shadedPattern></relocation>
                <relocation><pattern>de.siegmar.</pattern><shadedPattern>io.varve.shaded.de.siegmar.</shadedPattern></relocation>
                <relocation><pattern>io.airlift.</pattern><shadedPattern>io.varve.shaded.io.airlift.</shadedPattern></relocation>
                <relocation><pattern>io.delta.</pattern><shadedPattern>io.varve.shaded.io.delta.</shadedPattern></relocation>
                <relocation><pattern>me.tongfei.</pattern><shadedPattern>io.varve.shaded.me.tongfei.</shadedPattern></relocation>
                <relocation><pattern>org.apache.commons.</pattern><shadedPattern>io.varve.shaded.org.apache.commons.</shadedPattern></relocation>
                <relocation><pattern>org.apache.parquet.</pattern><shadedPattern>io.varve.shaded.org.apache.parquet.</shadedPattern></relocation>
                <!-- delta-storage has one class in delta-spark's package. -->
                <relocation><pattern>org.apache.spark.sql.delta.</pattern><shadedPattern>io.varve.shaded.org.apache.spark.sql.delta.</shadedPattern></relocation>
                <relocation><pattern>org.dhatim.</pattern><shadedPattern>io.varve.shaded.org.dhatim.</shadedPattern></relocation>
                <relocation><pattern>org.eclipse.</pattern>
                  <shadedPattern>io.varve.shaded.org.eclipse.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.jline.</pattern><shadedPattern>io.varve.shaded.org.jline.</shadedPattern></relocation>
                <relocation><pattern>org.locationtech.</pattern><shadedPattern>io.varve.shaded.org.locationtech.</shadedPattern></relocation>
                <relocation><pattern>org.roaringbitmap.</pattern><shadedPattern>io.varve.shaded.org.roaringbitmap.</shadedPattern></relocation>
                <relocation><pattern>org.reactivestreams.</pattern><shadedPattern>io.varve.shaded.org.reactivestreams.</shadedPattern></relocation>
                <relocation><pattern>software.amazon.</pattern><shadedPattern>io.varve.shaded.software.amazon.</shadedPattern></relocation>
                <relocation><pattern>picocli.</pattern><shadedPattern>io.varve.shaded.picocli.</shadedPattern></relocation>
                <relocation><pattern>shaded.parquet.</pattern><shadedPattern>io.varve.shaded.shaded.parquet.</shadedPattern></relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer" />
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer" />
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>io.varve.cli.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The tests need the jar. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

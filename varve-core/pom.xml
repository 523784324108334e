<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.varve</groupId>
    <artifactId>varve</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>varve-core</artifactId>
  <description>The public API, plans, history and Delta tables</description>

  <properties>
    <maven.source.skip>false</maven.source.skip>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <parser.version>4.2.1</parser.version>
    <!-- The version that generated the parser. -->
    <antlr.version>4.13.1</antlr.version>
    <parser.jar>${project.build.directory}/parser/spark-${parser.version}-antlr-${antlr.version}.jar</parser.jar>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.varve</groupId>
      <artifactId>varve-zset</artifactId>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-kernel-api</artifactId>
      <version>${delta.version}</version>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-kernel-defaults</artifactId>
      <version>${delta.version}</version>
      <exclusions>
        <exclusion>
          <groupId>io.unitycatalog</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Kernel brings it at run time, for checkpoints. Its signatures need it to compile, too. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-api</artifactId>
      <version>3.4.2</version>
    </dependency>
    <dependency>
      <groupId>org.roaringbitmap</groupId>
      <artifactId>RoaringBitmap</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <!-- Named here, or a project that depends on Varve would get older ones from Kernel. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-annotations</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>commons-codec</groupId>
      <artifactId>commons-codec</artifactId>
      <version>1.19.0</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.21.0</version>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.1.0</version>
    </dependency>
    <dependency>
      <groupId>org.dhatim</groupId>
      <artifactId>fastexcel-reader</artifactId>
      <version>0.20.2</version>
    </dependency>
    <dependency>
      <groupId>org.dhatim</groupId>
      <artifactId>fastexcel</artifactId>
      <version>0.20.2</version>
    </dependency>
    <!-- Kernel's own version. It writes results, which need no engine that way. -->
    <dependency>
      <groupId>org.apache.parquet</groupId>
      <artifactId>parquet-hadoop</artifactId>
      <version>1.16.0</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <!--
    Spark's generated SQL parser and the ANTLR runtime become part of this module, under
    io.varve.shaded, because a cluster brings other versions of both. They are unpacked into the
    classes folder before compiling, so that every later phase and module sees them.
  -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <id>find-parser</id>
            <phase>initialize</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <exportAntProperties>true</exportAntProperties>
              <target>
                <condition property="parser.unpacked" else="false">
                  <and>
                    <uptodate srcfile="${project.basedir}/pom.xml" targetfile="${parser.jar}.unpacked" />
                    <available file="${project.build.outputDirectory}/io/varve/shaded/spark4/SqlBaseParser.class" />
                  </and>
                </condition>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>unpack-parser</id>
            <phase>process-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <skip>${parser.unpacked}</skip>
              <target>
                <delete dir="${project.build.outputDirectory}/io/varve/shaded" />
                <unzip src="${parser.jar}" dest="${project.build.outputDirectory}">
                  <patternset includes="io/** META-INF/LICENSE META-INF/NOTICE" />
                </unzip>
                <touch file="${parser.jar}.unpacked" />
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <id>relocate-parser</id>
            <phase>generate-sources</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <skip>${parser.unpacked}</skip>
              <outputFile>${parser.jar}</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <extraArtifacts>
                <artifact>org.apache.spark:spark-sql-api_2.13:${parser.version}</artifact>
                <artifact>org.antlr:antlr4-runtime:${antlr.version}</artifact>
              </extraArtifacts>
              <artifactSet>
                <includes>
                  <include>org.apache.spark:spark-sql-api_2.13</include>
                  <include>org.antlr:antlr4-runtime</include>
                </includes>
                <excludes>
                  <exclude>io.varve:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <includes>
                    <include>org/apache/spark/sql/catalyst/parser/SqlBaseParser*</include>
                    <include>org/antlr/**</include>
                    <include>META-INF/LICENSE</include>
                    <include>META-INF/NOTICE</include>
                  </includes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>org.apache.spark.sql.catalyst.parser.</pattern>
                  <shadedPattern>io.varve.shaded.spark4.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.antlr.v4.runtime.</pattern>
                  <shadedPattern>io.varve.shaded.antlr4.</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

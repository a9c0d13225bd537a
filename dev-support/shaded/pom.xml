<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
  xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.scanseries</groupId>
    <artifactId>scan-series</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>hbase-shaded-mapreduce</artifactId>
  <name>hbase-shaded-mapreduce with the scan series</name>
  <description>The released shaded jar, with our classes in place of stock's.</description>

  <properties>
    <root.dir>${project.basedir}/../..</root.dir>
  </properties>

  <!-- Of two classes with one name, the shade plugin keeps the first. -->
  <dependencies>
    <dependency>
      <groupId>${project.groupId}</groupId>
      <artifactId>hbase-mapreduce</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-shaded-mapreduce</artifactId>
      <version>${hbase.version}</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would shade the first one's result. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <mainClass>org.apache.hadoop.hbase.mapreduce.Driver</mainClass>
            </manifest>
            <manifestEntries>
              <HBase-Base-Version>${hbase.version}</HBase-Base-Version>
              <Series-Version>${project.version}</Series-Version>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <!-- The released jar has those of all that it holds. -->
                  <artifact>${project.groupId}:hbase-mapreduce</artifact>
                  <excludes>
                    <exclude>META-INF/LICENSE</exclude>
                    <exclude>META-INF/NOTICE</exclude>
                  </excludes>
                </filter>
              </filters>
              <!-- Those of upstream's relocations that the module's classes are subject to. -->
              <relocations>
                <relocation>
                  <pattern>com.codahale</pattern>
                  <shadedPattern>org.apache.hadoop.hbase.shaded.com.codahale</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.google.protobuf</pattern>
                  <shadedPattern>org.apache.hadoop.hbase.shaded.com.google.protobuf</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.commons.lang3</pattern>
                  <shadedPattern>org.apache.hadoop.hbase.shaded.org.apache.commons.lang3</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.zookeeper</pattern>
                  <shadedPattern>org.apache.hadoop.hbase.shaded.org.apache.zookeeper</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

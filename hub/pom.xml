<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lobferry</groupId>
    <artifactId>lobferry</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>hub</artifactId>
  <description>Writes the static Hub in target/hub at the top of the checkout.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <mayUse.first>*</mayUse.first>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.lobferry</groupId>
      <artifactId>cli</artifactId>
      <version>${project.version}</version>
    </dependency>

    <!-- These only order the build: every bundle is packaged before the Hub is written. -->
    <dependency>
      <groupId>io.lobferry</groupId>
      <artifactId>lobferry-db2-plugin</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.lobferry</groupId>
      <artifactId>lobferry-oracle-plugin</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.lobferry</groupId>
      <artifactId>lobferry-metadata-sink</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.lobferry</groupId>
      <artifactId>lobferry-azure-lob-sink</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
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
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.5.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <arguments>
                <argument>-Dlobferry.root=${maven.multiModuleProjectDirectory}</argument>
                <argument>-classpath</argument>
                <classpath/>
                <argument>io.lobferry.hub.Hub</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{ISO8601} %-5p [%t] %c{1} - %m%n</pattern>
    </encoder>
  </appender>
  <logger name="io.cdap" level="INFO"/>
  <logger name="io.lobferry" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Every process reads this file. The setting log_level replaces the root level.
     The variable MV_LOG names the appender: file, or stderr as in a container. -->
<Configuration status="error" shutdownHook="disable">
  <Properties>
    <!-- Later lines of an entry are indented, and control characters are replaced, so that
         users' text cannot pass for an entry. -->
    <Property name="entry">%d{ISO8601} %-5p [%t] %c{1} %replace{%replace{%m%notEmpty{%n%ex}}{\R(?!\z)}{&#10;&#9;}}{\R\z|[\x00-\x08\x0b-\x1f\x7f-\x9f]}{ }%n</Property>
  </Properties>
  <Appenders>
    <Console name="stderr" target="SYSTEM_ERR">
      <PatternLayout charset="UTF-8" alwaysWriteExceptions="false" pattern="${entry}"/>
    </Console>
    <RollingFile name="file" fileName="${sys:multiverse.logfile}.log"
                 filePattern="${sys:multiverse.logfile}.%i.log" createOnDemand="true">
      <PatternLayout charset="UTF-8" alwaysWriteExceptions="false" pattern="${entry}"/>
      <SizeBasedTriggeringPolicy size="50 MB"/>
      <DefaultRolloverStrategy max="5"/>
    </RollingFile>
  </Appenders>
  <Loggers>
    <Logger name="io.netty" level="warn"/>
    <Logger name="com.zaxxer.hikari" level="warn"/>
    <Logger name="org.flywaydb" level="warn"/>
    <Logger name="org.jdbi" level="warn"/>
    <Logger name="org.sqlite" level="warn"/>
    <Root level="info">
      <AppenderRef ref="${env:MV_LOG:-file}"/>
    </Root>
  </Loggers>
</Configuration>

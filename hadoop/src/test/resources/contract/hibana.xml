<?xml version="1.0" encoding="UTF-8"?>
<!-- What Hadoop's contract tests may expect of hibana://. -->
<configuration>
  <property><name>fs.contract.is-case-sensitive</name><value>true</value></property>
  <property><name>fs.contract.rename-returns-false-if-dest-exists</name><value>true</value></property>
  <property><name>fs.contract.rename-returns-false-if-source-missing</name><value>true</value></property>
  <property><name>fs.contract.supports-append</name><value>true</value></property>
  <property><name>fs.contract.supports-getfilestatus</name><value>true</value></property>
  <property><name>fs.contract.supports-atomic-rename</name><value>true</value></property>
  <property><name>fs.contract.supports-atomic-directory-delete</name><value>true</value></property>
  <property><name>fs.contract.supports-block-locality</name><value>true</value></property>
  <property><name>fs.contract.supports-seek</name><value>true</value></property>
  <property><name>fs.contract.rejects-seek-past-eof</name><value>true</value></property>
  <property><name>fs.contract.supports-strict-exceptions</name><value>true</value></property>
  <property><name>fs.contract.supports-positioned-readable</name><value>true</value></property>
  <property><name>fs.contract.supports-hflush</name><value>true</value></property>
  <property><name>fs.contract.supports-hsync</name><value>true</value></property>
  <property><name>fs.contract.metadata_updated_on_hsync</name><value>true</value></property>
  <property><name>fs.contract.test.root-tests-enabled</name><value>true</value></property>
</configuration>

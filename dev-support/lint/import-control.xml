<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN"
  "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!--
  Imports point one way. Of its parent, a sub-package may use only stock's classes and
  RowKeyProgress. The first rule that matches decides, beginning in the deepest package.
-->
<import-control pkg="org.apache.hadoop.hbase.mapreduce" strategyOnMismatch="allowed">
  <subpackage name="keyspace">
    <!-- Values, and no I/O. -->
    <disallow pkg="org.apache.hadoop.hbase.mapreduce"/>
    <disallow pkg="org.apache.hadoop.fs"/>
    <disallow class="org\.apache\.hadoop\.hbase\.client\.(Admin|Connection|RegionLocator|ResultScanner|Table)" regex="true"/>
  </subpackage>
  <subpackage name="settings">
    <allow class="org\.apache\.hadoop\.hbase\.mapreduce\.(keyspace|GroupingTableMapper|RowKeyProgress|TableInputFormat(Base)?|TableMapReduceUtil|TableOutputFormat|TableSnapshotInputFormatImpl)(\..*)?" regex="true"/>
    <disallow pkg="org.apache.hadoop.hbase.mapreduce"/>
  </subpackage>
  <subpackage name="estimate">
    <allow class="org\.apache\.hadoop\.hbase\.mapreduce\.(keyspace|settings|estimate\.probe|RegionSizeCalculator)(\..*)?" regex="true"/>
    <disallow pkg="org.apache.hadoop.hbase.mapreduce"/>
    <subpackage name="probe">
      <allow pkg="org.apache.hadoop.hbase.mapreduce.keyspace"/>
      <disallow pkg="org.apache.hadoop.hbase.mapreduce"/>
    </subpackage>
  </subpackage>
  <subpackage name="split">
    <allow class="org\.apache\.hadoop\.hbase\.mapreduce\.(keyspace|settings|estimate\.[A-Z]\w*|split|TableInputFormat(Base)?)(\..*)?" regex="true"/>
    <disallow pkg="org.apache.hadoop.hbase.mapreduce"/>
  </subpackage>
  <subpackage name="scan">
    <allow class="org\.apache\.hadoop\.hbase\.mapreduce\.(keyspace|settings|estimate\.[A-Z]\w*|RowKeyProgress|TableInputFormat)(\..*)?" regex="true"/>
    <disallow pkg="org.apache.hadoop.hbase.mapreduce"/>
  </subpackage>
  <subpackage name="sharing">
    <allow class="org\.apache\.hadoop\.hbase\.mapreduce\.(keyspace|settings|estimate\.[A-Z]\w*|split\.(CutPolicy|Layout)|scan)(\..*)?" regex="true"/>
    <disallow pkg="org.apache.hadoop.hbase.mapreduce"/>
  </subpackage>
</import-control>

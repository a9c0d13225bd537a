<?xml version="1.0" encoding="UTF-8"?>
<!--
  A step of the Maven build: writes upstream's sources (sources.jar), with the series' hunks
  (patches.dir), to output.dir. The series' copies of our own files are left behind in work.dir.
-->
<project default="patch">
  <property name="tree" location="${work.dir}/tree"/>
  <property name="java" location="${tree}/hbase-mapreduce/src/main/java"/>
  <!--
    A repository of its own, because inside another one git would skip the hunks and exit with 0.
    The settings undo personal ones that would change the result or ask questions.
  -->
  <property name="git.options" value="--git-dir=.git --work-tree=. -c core.autocrlf=false
    -c core.hooksPath=none -c commit.gpgSign=false -c gc.auto=0 -c maintenance.auto=false
    -c am.threeWay=false -c user.name=build -c user.email=build@localhost"/>
  <macrodef name="git">
    <attribute name="line"/>
    <sequential>
      <exec executable="git" dir="${tree}" failonerror="true">
        <env key="GIT_INDEX_FILE" value=".git/index"/>
        <arg line="${git.options} @{line}"/>
      </exec>
    </sequential>
  </macrodef>

  <target name="patch">
    <delete dir="${work.dir}"/>
    <delete dir="${output.dir}"/>
    <unzip src="${sources.jar}" dest="${work.dir}/stock">
      <patternset includes="org/**"/>
    </unzip>
    <copy todir="${java}">
      <fileset dir="${work.dir}/stock"/>
    </copy>
    <copy todir="${work.dir}/patches">
      <fileset dir="${patches.dir}" includes="*.patch"/>
    </copy>
    <!-- HBase 3 has removed this class. -->
    <available property="hbase.2"
      file="${java}/org/apache/hadoop/hbase/mapreduce/KeyValueSortReducer.java"/>
    <copy todir="${work.dir}/patches" overwrite="true" flatten="true">
      <fileset dir="${patches.dir}">
        <include name="hbase-3/*.patch"/>
        <exclude name="**" if="hbase.2"/>
      </fileset>
    </copy>
    <git line="-c init.defaultBranch=main init --quiet"/>
    <git line="add --all --force"/>
    <git line="commit --quiet --message=stock"/>
    <apply executable="git" dir="${tree}" parallel="true" resultproperty="am.status"
      outputproperty="am.output">
      <env key="GIT_INDEX_FILE" value=".git/index"/>
      <arg line="${git.options} am --quiet -C1 --exclude=*/src/test/*"/>
      <sort>
        <fileset dir="${work.dir}/patches"/>
      </sort>
    </apply>
    <fail message="The series does not fit HBase ${hbase.version}:${line.separator}${am.output}">
      <condition>
        <not>
          <equals arg1="${am.status}" arg2="0"/>
        </not>
      </condition>
    </fail>
    <copy todir="${output.dir}">
      <fileset dir="${java}">
        <present targetdir="${work.dir}/stock"/>
      </fileset>
    </copy>
  </target>
</project>

<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- HBase's conventions, as far as the formatter does not enforce them. -->
<module name="Checker">
  <module name="FileTabCharacter"/>
  <module name="FileLength">
    <property name="max" value="400"/>
  </module>
  <module name="LineLength">
    <property name="max" value="100"/>
    <property name="ignorePattern" value="^import "/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="IllegalImport">
      <property name="illegalPkgs" value="com.google.common, com.google.gson, com.google.protobuf,
        org.apache.commons.cli, org.apache.commons.lang, org.apache.commons.logging,
        org.apache.hadoop.classification, org.codehaus.jackson, sun"/>
      <property name="illegalClasses"
        value="org.apache.hbase.thirdparty.com.google.common.annotations.VisibleForTesting"/>
    </module>
    <module name="ImportControl">
      <property name="file" value="${lint.dir}/import-control.xml"/>
      <property name="path" value="[/\\]hbase-mapreduce[/\\]src[/\\]main[/\\].*[/\\]mapreduce[/\\]"/>
    </module>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FinalClass"/>
    <module name="HideUtilityClassConstructor"/>
    <module name="InnerAssignment"/>
    <module name="MethodLength">
      <property name="max" value="70"/>
    </module>
    <module name="MissingSwitchDefault"/>
    <module name="ModifierOrder"/>
    <module name="OneStatementPerLine"/>
    <module name="UnusedLocalVariable"/>
    <module name="UpperEll"/>
    <module name="MissingJavadocType"/>
    <module name="MatchXpath">
      <property name="id" value="audience"/>
      <property name="query" value="/COMPILATION_UNIT/*[./MODIFIERS/LITERAL_PUBLIC
        and not(./MODIFIERS/ANNOTATION//IDENT[@text='InterfaceAudience'])]"/>
      <message key="matchxpath.match" value="A public type needs an InterfaceAudience."/>
    </module>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="id" value="audience"/>
    <property name="files" value="[/\\](src[/\\]test|dev-support)[/\\]"/>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="checks" value="MissingJavadocType"/>
    <property name="files" value="[/\\]Test\w+\.java$"/>
  </module>
</module>

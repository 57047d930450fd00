# Types that Cloud Control does not serve. The embedded snapshot cannot tell a type with no handlers from one whose
# handlers it lacks, so the sandbox serves any such type that is not listed here. A schema with handlers overrules this.
unsupported:
  - types:
      - AWS::CodeBuild::Project
      - AWS::EMR::Cluster
      - AWS::Glue::Table
      - AWS::KinesisAnalyticsV2::ApplicationCloudWatchLoggingOption
      - AWS::Route53::RecordSet
    why: They are much used, and AWS's schemas of 2026-08-07 give them no handlers.

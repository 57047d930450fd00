# Facts about the types that only a stack can hold. A type is written without AWS::.

# Types with full handlers that do the same job.
alternatives:
  - why: Each is an inline policy of one role, user or group.
    type: IAM::Policy
    use: IAM::RolePolicy IAM::UserPolicy IAM::GroupPolicy
  - why: It is the policy of one topic.
    type: SNS::TopicPolicy
    use: SNS::TopicInlinePolicy
  - why: It is the policy of one queue.
    type: SQS::QueuePolicy
    use: SQS::QueueInlinePolicy
  - why: It is the same service under its new name.
    type: Elasticsearch::Domain
    use: OpenSearchService::Domain

# Properties that name what the resource is a part of. It is lost with that, and its stack does not notice.
# From our knowledge of the services.
partOf:
  - why: A policy is stored in what it is attached to.
    at:
      IAM::Policy: Roles Users Groups
      SNS::TopicPolicy: Topics
      SQS::QueuePolicy: Queues
  - why: A user's keys and memberships go with the user.
    at:
      IAM::AccessKey: UserName
      IAM::UserToGroupAddition: GroupName Users
  - why: These are settings of an application.
    at:
      KinesisAnalyticsV2::ApplicationCloudWatchLoggingOption: ApplicationName
      KinesisAnalyticsV2::ApplicationOutput: ApplicationName
      KinesisAnalyticsV2::ApplicationReferenceDataSource: ApplicationName
  - why: A database's tables go with it.
    at:
      Glue::Table: DatabaseName

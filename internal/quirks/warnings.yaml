# What validation must know before it warns of a value that the schema allows. A name may have * at either end.

# A list of names and values should have each name once.
pairs:
  - why: A filter may test one key for several values.
    repeatIn: >-
      *Filter* *Condition* Criteria Match* Exclude* String* *ResourceTags TargetTags ListOfTags *TagGroup TagRules
      AllowedAccessControlTags
  - why: An item that says how to compare is part of a filter.
    repeatWith: Comparison Operator
  - why: A query string, an MQTT message and a pipeline object may each hold a name twice, and an agent two skills.
    repeatIn: QueryStringParameters Values UserProperties Fields UserProficiencies
  - why: An option's name is its own within a namespace, and a taint's key within an effect.
    partOfName: Namespace Effect

# The service spec's relationships were learnt from templates, and leave many targets out. So one counts only where the
# name of the property, or of the object that holds it, says the same: RoleArn, KmsKeyId, Topic.
arns:
  - why: These take only what the spec lists, though their names do not say what that is.
    closed: >-
      DeadLetterConfig PermissionsBoundary ManagedPolicyArns SessionPolicyArn Layers FileSystemConfigs FirehoseArn
      ProviderARNs OpenIdConnectProviderARNs SnsCallerArn DeliverLogsPermissionArn MasterUserARN MonitorArnList
      NotificationTargetARN ConnectionNotificationArn LogDestinationConfigs
  - why: Most ARNs are in such properties, and opening the spec for them would slow every check of a file.
    usual:
      iam: "*Role* ManagedPolicyArns"
      s3: "*Bucket*"
      kms: "*Kms* *KMS*"
      sns: "*Topic*"
      sqs: "*Queue*"
      logs: "*LogGroup*"
  - why: The spec has no ARN template for any type of these services.
    services:
      AppRunner: apprunner
      AutoScaling: autoscaling
      DataSync: datasync
      ElasticLoadBalancingV2: elasticloadbalancing
      MSK: kafka
      WAFv2: wafv2
  - why: Directory buckets, tables, file systems, access points and Outposts stand in for buckets.
    service: s3
    also: s3express s3tables s3files s3vectors s3-object-lambda s3-outposts
  - why: A session stands in for its role.
    service: iam
    also: sts
  - why: A server certificate in IAM stands in for one in ACM.
    service: acm
    also: iam
  - why: A parameter often stands in for a secret.
    service: secretsmanager
    also: ssm
  - why: An access point of S3 Files is mounted as one of EFS is.
    service: elasticfilesystem
    also: s3files

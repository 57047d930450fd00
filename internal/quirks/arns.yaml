# What schemas and the service spec's ARN templates do not say about ARNs and regions.
# Types are written without AWS::, and may hold *.

# The types that an ARN's service stands for, where neither its name nor a template tells.
services:
  - why: Amazon MSK is "kafka" in IAM and in its ARNs.
    service: kafka
    types: MSK::*
  - why: The second Inspector has a service prefix of its own.
    service: inspector2
    types: InspectorV2::*
  - why: Systems Manager for SAP is "ssm-sap" in IAM and in its ARNs.
    service: ssm-sap
    types: SystemsManagerSAP::*
  - why: Application Auto Scaling gives its policies ARNs of EC2 Auto Scaling, as a recorded read shows.
    service: autoscaling
    types: ApplicationAutoScaling::*
  - why: Billing and Cost Management's dashboards are "bcm-dashboards" in IAM.
    service: bcm-dashboards
    types: BCM::*

# Identifiers that are built from an ARN's parts. Each is only a guess, which a read confirms.
identifiers:
  - why: A queue is identified by its URL, and a listing of queues stops at 1,000 without saying so.
    types: SQS::Queue
    form: https://sqs.{region}.amazonaws.com/{account}/{resource}

# Types whose identifier is an ARN that may name another account than the resource's owner.
borrowed:
  - why: A subscription's ARN starts with its topic's, and the topic may be another account's.
    types: SNS::Subscription

# A type is taken to be global if its ARN has no region. These are the exceptions.
scopes:
  - why: Its template has no region, but two regions may each hold an unrelated table of one name.
    types: DynamoDB::GlobalTable
    global: false
  - why: It is identified by its bucket, whose name is the same in every region.
    types: S3::BucketPolicy S3::MultiRegionAccessPointPolicy
    global: true

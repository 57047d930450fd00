# A small account for the sandbox: ccctl sandbox seed -f examples/account.yaml
- Type: AWS::SQS::Queue
  Region: eu-west-1
  Properties: {QueueName: jobs, VisibilityTimeout: 120}
- Type: AWS::S3::Bucket
  Properties: {BucketName: data}
- Type: AWS::EC2::VPC
  Identifier: vpc-0a1
  Properties: {VpcId: vpc-0a1, CidrBlock: 10.0.0.0/16, Tags: [{Key: Name, Value: main}]}
- Type: AWS::Logs::LogGroup
  Properties: {LogGroupName: audit, RetentionInDays: 365, Tags: [{Key: env, Value: prod}, {Key: team, Value: risk}]}
- Type: AWS::Logs::LogGroup
  Properties: {LogGroupName: build, RetentionInDays: 7, Tags: [{Key: env, Value: test}]}
- Type: AWS::Logs::LogGroup
  Properties: {LogGroupName: web, RetentionInDays: 30, Tags: [{Key: env, Value: prod}, {Key: team, Value: web}]}

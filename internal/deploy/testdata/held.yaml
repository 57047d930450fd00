# One resource of each kind that a stack holds. For moto, the role and the zone are made first.
Parameters:
  Secret: {Type: String, NoEcho: true, Default: hidden.example.com}
  Long: {Type: String, NoEcho: true}
  Zone: {Type: String}
  Role: {Type: String}
Resources:
  Policy:
    Type: AWS::IAM::Policy
    Properties:
      PolicyName: read
      Roles: [!Ref Role]
      PolicyDocument:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Action: s3:GetObject, Resource: "*"}]
  Record:
    Type: AWS::Route53::RecordSet
    Properties: {HostedZoneId: !Ref Zone, Name: !Ref Secret, Type: A, TTL: 60, ResourceRecords: [192.0.2.1]}
  Project:
    Type: AWS::CodeBuild::Project
    UpdateReplacePolicy: Retain
    Properties:
      ServiceRole: arn:aws:iam::123456789012:role/build
      Artifacts: {Type: NO_ARTIFACTS}
      Environment: {Type: LINUX_CONTAINER, ComputeType: BUILD_GENERAL1_SMALL, Image: aws/codebuild/standard:7.0}
      Source: {Type: NO_SOURCE, BuildSpec: !Join ["", [!Ref Long, !Ref Long]]}
  Logging:
    Type: AWS::KinesisAnalyticsV2::ApplicationCloudWatchLoggingOption
    Properties:
      ApplicationName: app
      CloudWatchLoggingOption: {LogStreamARN: "arn:aws:logs:us-east-1:123456789012:log-group:a:log-stream:b"}
  Custom:
    Type: Custom::Lookup
    Properties: {ServiceToken: "arn:aws:lambda:us-east-1:123456789012:function:lookup", Project: !GetAtt Project.Arn}
Outputs:
  First: {Value: !Select [0, !GetAtt Custom.Items]}
  Nested: {Value: !GetAtt Custom.Data.Name}

# A Managed Service for Apache Flink application, with the bucket that holds its
# code and the role that it runs as.
#
#   ccctl apply -f examples/flink-stack.yaml --sandbox
#
# With --param WithLogging=true it logs to CloudWatch. Cloud Control cannot make
# the logging option, so that needs --allow-stacks too.
#
# AWS wants the code in the bucket before it makes the application. There, apply
# first with --param WithApplication=false, upload the jar, and apply again without it.
AWSTemplateFormatVersion: "2010-09-09"
Description: A Flink application with its code bucket and role

Parameters:
  Environment:
    Type: String
    Default: dev
    AllowedValues: [dev, prod]
  CodeKey:
    Type: String
    Default: app.jar
    Description: Where the application's jar is in the bucket
  Parallelism:
    Type: Number
    Default: 1
    MinValue: 1
    MaxValue: 64
  WithApplication:
    Type: String
    Default: "true"
    AllowedValues: ["true", "false"]
  WithLogging:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]

Mappings:
  Settings:
    dev: {LogLevel: INFO}
    prod: {LogLevel: WARN}

Conditions:
  IsProd: !Equals [!Ref Environment, prod]
  HasApplication: !Equals [!Ref WithApplication, "true"]
  HasLogging: !And [!Condition HasApplication, !Equals [!Ref WithLogging, "true"]]

Resources:
  Bucket:
    Type: AWS::S3::Bucket
    Properties:
      VersioningConfiguration:
        Status: Enabled
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      Tags:
        - Key: env
          Value: !Ref Environment

  Role:
    Type: AWS::IAM::Role
    Properties:
      Description: !Sub Runs the Flink application ${AWS::StackName}
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: kinesisanalytics.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: read-code
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject, s3:GetObjectVersion]
                Resource: !Sub ${Bucket.Arn}/*
        - !If
          - HasLogging
          - PolicyName: write-logs
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: logs:DescribeLogGroups
                  Resource: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:*
                - Effect: Allow
                  Action: [logs:DescribeLogStreams, logs:PutLogEvents]
                  Resource: !GetAtt LogGroup.Arn
          - !Ref AWS::NoValue

  Application:
    Type: AWS::KinesisAnalyticsV2::Application
    Condition: HasApplication
    Properties:
      ApplicationName: !Ref AWS::StackName
      RuntimeEnvironment: FLINK-1_20
      ServiceExecutionRole: !GetAtt Role.Arn
      ApplicationConfiguration:
        ApplicationCodeConfiguration:
          CodeContentType: ZIPFILE
          CodeContent:
            S3ContentLocation:
              BucketARN: !GetAtt Bucket.Arn
              FileKey: !Ref CodeKey
        ApplicationSnapshotConfiguration:
          SnapshotsEnabled: !If [IsProd, true, false]
        FlinkApplicationConfiguration:
          MonitoringConfiguration:
            ConfigurationType: CUSTOM
            LogLevel: !FindInMap [Settings, !Ref Environment, LogLevel]
          ParallelismConfiguration:
            ConfigurationType: CUSTOM
            Parallelism: !Ref Parallelism
      Tags:
        - Key: env
          Value: !Ref Environment

  LogGroup:
    Type: AWS::Logs::LogGroup
    Condition: HasLogging
    Properties:
      RetentionInDays: 30

  LogStream:
    Type: AWS::Logs::LogStream
    Condition: HasLogging
    Properties:
      LogGroupName: !Ref LogGroup

  LoggingOption:
    Type: AWS::KinesisAnalyticsV2::ApplicationCloudWatchLoggingOption
    Condition: HasLogging
    Properties:
      ApplicationName: !Ref Application
      CloudWatchLoggingOption:
        LogStreamARN: !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${LogGroup}:log-stream:${LogStream}

Outputs:
  BucketName:
    Value: !Ref Bucket
  RoleArn:
    Value: !GetAtt Role.Arn
  ApplicationName:
    Condition: HasApplication
    Value: !Ref Application

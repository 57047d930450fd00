# A Managed Service for Apache Flink application, with the bucket that holds its
# code and the role that it runs as.
#
#   ccctl apply -f examples/flink-stack.yaml --sandbox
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

Mappings:
  Settings:
    dev: {LogLevel: INFO}
    prod: {LogLevel: WARN}

Conditions:
  IsProd: !Equals [!Ref Environment, prod]
  HasApplication: !Equals [!Ref WithApplication, "true"]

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

Outputs:
  BucketName:
    Value: !Ref Bucket
  RoleArn:
    Value: !GetAtt Role.Arn
  ApplicationName:
    Condition: HasApplication
    Value: !Ref Application

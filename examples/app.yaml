# A Managed Service for Apache Flink application:
#   ccctl create AWS::KinesisAnalyticsV2::Application -f examples/app.yaml --sandbox
ApplicationName: clickstream
ApplicationDescription: Counts page views per minute
RuntimeEnvironment: FLINK-1_20
ApplicationMode: STREAMING
ServiceExecutionRole: arn:aws:iam::123456789012:role/clickstream
ApplicationConfiguration:
  ApplicationCodeConfiguration:
    CodeContentType: ZIPFILE
    CodeContent:
      S3ContentLocation:
        BucketARN: arn:aws:s3:::example-flink-code
        FileKey: clickstream-1.4.0.jar
  FlinkApplicationConfiguration:
    CheckpointConfiguration:
      ConfigurationType: CUSTOM
      CheckpointingEnabled: true
      CheckpointInterval: 60000
      MinPauseBetweenCheckpoints: 5000
    ParallelismConfiguration:
      ConfigurationType: CUSTOM
      Parallelism: 4
      ParallelismPerKPU: 1
      AutoScalingEnabled: true
  EnvironmentProperties:
    PropertyGroups:
      - PropertyGroupId: source
        PropertyMap:
          stream.name: page-views
          window.seconds: 60
Tags:
  - Key: team
    Value: analytics
  - Key: env
    Value: dev

# The properties that may hold a local path in the place of an object in S3. A type is written without AWS::.
#
# content  file: sent as it is. bundle: a file as it is, or a folder zipped. zip: zipped unless it is a zip or a jar
#          already. template: a template, whose own local files are uploaded in turn.
# fields   The object that takes the path's place, with the member for each part of the address.
# text     The address that takes its place, s3 or https, for a property that is not an object.

- why: aws cloudformation package uploads these.
  places:
    - type: Lambda::Function
      paths: Code
      content: zip
      fields: {bucket: S3Bucket, key: S3Key, version: S3ObjectVersion}
    - type: Lambda::LayerVersion
      paths: Content
      content: zip
      fields: {bucket: S3Bucket, key: S3Key, version: S3ObjectVersion}
    - type: ApiGateway::RestApi
      paths: BodyS3Location
      content: file
      fields: {bucket: Bucket, key: Key, version: Version}
    - type: StepFunctions::StateMachine
      paths: DefinitionS3Location
      content: file
      fields: {bucket: Bucket, key: Key, version: Version}
    - type: ElasticBeanstalk::ApplicationVersion
      paths: SourceBundle
      content: bundle
      fields: {bucket: S3Bucket, key: S3Key}
    - type: CodeCommit::Repository
      paths: Code.S3
      content: zip
      fields: {bucket: Bucket, key: Key, version: ObjectVersion}
    - {type: AppSync::GraphQLSchema, paths: DefinitionS3Location, content: file, text: s3}
    - type: AppSync::Resolver
      paths: RequestMappingTemplateS3Location ResponseMappingTemplateS3Location
      content: file
      text: s3
    - type: AppSync::FunctionConfiguration
      paths: RequestMappingTemplateS3Location ResponseMappingTemplateS3Location
      content: file
      text: s3
    - {type: Glue::Job, paths: Command.ScriptLocation, content: file, text: s3}
    - {type: CloudFormation::Stack, paths: TemplateURL, content: template, text: https}

- why: It uploads these too. They reach AWS only in a nested stack's template, where CloudFormation expands SAM.
  places:
    - {type: Serverless::Function, paths: CodeUri, content: zip, text: s3}
    - {type: Serverless::LayerVersion, paths: ContentUri, content: zip, text: s3}
    - {type: Serverless::Api, paths: DefinitionUri, content: file, text: s3}
    - {type: Serverless::StateMachine, paths: DefinitionUri, content: file, text: s3}
    - {type: Serverless::Application, paths: Location, content: template, text: https}

- why: Their schemas take an address in S3 in the same way, though aws cloudformation package passes over them.
  places:
    - {type: AppSync::Resolver, paths: CodeS3Location, content: file, text: s3}
    - {type: AppSync::FunctionConfiguration, paths: CodeS3Location, content: file, text: s3}
    - type: KinesisAnalyticsV2::Application
      paths: ApplicationConfiguration.ApplicationCodeConfiguration.CodeContent.S3ContentLocation
      content: zip
      fields: {bucketARN: BucketARN, key: FileKey, version: ObjectVersion}

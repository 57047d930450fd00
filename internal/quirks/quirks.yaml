# What AWS's resource schemas get wrong or leave out.
#
# An entry has a rule, the reason for it, sometimes an argument (with), and the
# places where it holds (at). A place is a type, a prefix such as AWS::WAFv2::*,
# or "*" for all of AWS's types, with paths separated by spaces. A path that
# starts with / starts at the root; any other is how a path ends. * is a list item.
#
#   set           Order means nothing. For "*" it yields to insertionOrder: true.
#   ordered       Order counts, whatever the schema or a general rule says.
#   key           The members that tell the items of a list apart.
#   padded        AWS fills the list with defaults, so it merges by key.
#   added         AWS adds the items whose key member has one of these values.
#   spelling      any-case, trailing-dot, trimmed, network, version, or typed (7 is not "7").
#   omitted       A value that means the same as no value.
#   defaults      Members that AWS adds to the objects of free-form JSON.
#   transform     Stands in for the schema's propertyTransform; "" turns it off. It may read $account and $region.
#   alternatives  Members of which one stands at a time; all of them when there is no list.
#   duplicate     AWS returns the second member beside the first and refuses both together.
#   synonyms      Two names for one member, of which AWS may return either or both. Its path may end in * for any key.
#   excluded      AWS refuses the `members` `while` a setting, beside them or from the root, `is` one of some values.
#   owned-tags    Tag keys, or prefixes, that a service puts on resources.
#
# A naming rule has no places: it goes by a name alone, in every type, third
# parties' too. Its argument lists names, with * for any text at either end.
#
#   moves         Read-only attributes that an update may change. The others are expected to stay.
#   verbatim      Members whose text is the user's own, so that no notation or ARN stands for another.
#   droppable     Verbatim members that are left out all the same when they are empty and the schema forbids that.
#   principal     Members in which an account's id is the same as its root ARN.
#
# Only where a value cannot be updated, so that a false difference would ask for a replacement:
#
#   choice        Members that hold one of AWS's own words, in which case, hyphens and underscores mean nothing.
#   open-choice   Exceptions to choice.
#   host          Members in which a name with a dot in it is a DNS name, with no case and an optional last dot.
#
# Where neither the schema nor an entry for its place says whether a list is ordered:
#
#   ordered-name  Lists that stay ordered, whatever their items are.
#   neutral-name  Exceptions to ordered-name.
#   rank          A list is a set when each item has a different number in such a member.
#   pair-key      A list is a set when its items have two members, with one prefix, that end in a pair-key
#   pair-value    and a pair-value, and no two keys are the same.
#   set-name      A list of scalars with such a name is a set.
#   set-item      A list is a set when each item is such a kind, a hyphen and an id of eight or more characters.
#
# Where no key entry says what tells a list's items apart, the first of these that does so is the key:
#
#   key-name      Members that are a strict key: items that differ in it never merge, even at one position.
#   required-key  Members that are a key if the schema requires them or the list is padded.
#   optional-key  Those of required-key that need not be required.
#   strict-key    Those of required-key that are strict.
#
# A hidden change is worse than a false difference: add only what cannot make
# two different settings look equal.

# Naming rules

- rule: moves
  why: A version, a revision, an entity tag or a time of last change is new after each write, and no schema marks them.
  with: "*Version* *Revision* *ETag* *Modified* *Updated*"

- rule: moves
  why: The ARN of a Batch job definition, which Ref gives, ends in the revision, and each update makes a new one.
  with: JobDefinitionArn

- rule: verbatim
  why: AWS only stores these, matches against them or hands them to a program, so it has no reason to respell them.
  with: "*Value *Values Description Command EntryPoint Args ContainerArguments SearchString"

- rule: droppable
  why: An empty value or argument may mean something, but an empty description does not, and some reads return one.
  with: Description

- rule: choice
  why: >-
    Many schemas give these no enum. A service either refuses another case or takes it for its own word, as recordings
    of Batch and EMR Serverless show.
  with: >-
    *Type *Mode *Protocol *Protocols *Strategy *Behavior *Status State DesiredState Engine EngineName *GroupFamily
    Format DataFormat OutputFormat *HttpMethod *Tenancy DayOfWeek Action

- rule: open-choice
  why: Users make up the values of these, or the spec describes them as case sensitive.
  with: >-
    *DetailType *ObjectType *EntityType *EventType *ResourceType ActionType ContextType SourceType ComplianceType
    ReportingMode

- rule: host
  why: DNS has no case, and services store a name in lower case, with or without its last dot.
  with: "*DomainName *DomainNames *Domains *Hostname *HostName *DnsName *DNSName SubjectAlternativeNames"

- rule: principal
  why: Both name the whole account, and services return the one for the other.
  with: "*Principal *Principals"

- rule: ordered-name
  why: The name itself speaks of an order or a preference.
  with: "*Order* *Priorit* *Prefer* *Sequence* *Hierarch* *Strateg*"

- rule: ordered-name
  why: The words of a command line, and variables that may refer to earlier ones, are read in order.
  with: "*Command* *Arg* *Entry* Env"

- rule: ordered-name
  why: These are run, laid out, searched or applied one after another.
  with: "*Step* *Stage* *Column* *Field* *Layer* *Path* *Polic* *Transform*"

- rule: neutral-name
  why: Each of WAF's text transformations has a priority, and that gives their order.
  with: TextTransformations

- rule: rank
  why: The service goes by this number, so an item's place in the list adds nothing.
  with: Priority Order RuleNumber

- rule: pair-key
  why: Schemas write a map as a list of pairs, such as ParameterName and ParameterValue.
  with: Name Key

- rule: pair-value
  why: The other half of such a pair is one value or several, or says where to find them.
  with: Value Values ValueFrom ValuesFrom

- rule: set-name
  why: A list of other resources, or of what is let in or kept out, is a test of membership.
  with: >-
    *Ids *Arns *ARNs *Identifiers *Accounts *Groups *Users *Roles *Principals *Events *Scopes *Audiences *AllowList
    Allowed* Blocked* Denied* Exclu* Inclu* Supported*

- rule: set-item
  why: Subnets, security groups, networks, endpoints and route tables are listed, never ranked.
  with: subnet sg vpc vpce rtb

- rule: key-name
  why: A member that is called just this names its item.
  with: Key Name Id ID key name id Sid

- rule: required-key
  why: These may name the item or only refer to something else, so the likeliest comes first.
  with: "*Name *Id *Key *Identifier *Type *Field *Arn *ARN *Region *Priority *Order"

- rule: optional-key
  why: These say what kind of item it is, and many schemas leave them optional.
  with: Type Field

- rule: strict-key
  why: An item of another name or kind is another item, and must not inherit the settings of the one at its position.
  with: "*Name Type Field"

# Faulty and missing transforms

- rule: transform
  why: The schema's expression misspells icmp, so it turns every ICMP type into -1.
  with: "$lowercase($string(IpProtocol)) in ['tcp', 'udp', 'icmp', 'icmpv6', '6', '17', '1', '58'] ? FromPort : -1"
  at:
    AWS::EC2::SecurityGroup*: FromPort

- rule: transform
  why: The schema's expression misspells icmp, so it turns every ICMP code into -1.
  with: "$lowercase($string(IpProtocol)) in ['tcp', 'udp', 'icmp', 'icmpv6', '6', '17', '1', '58'] ? ToPort : -1"
  at:
    AWS::EC2::SecurityGroup*: ToPort

- rule: transform
  why: The schema's pattern fits every key, which hides a change of key. Only an alias may stand for any key.
  with: '$contains(KmsKeyId, "alias/") ? "arn:aws[-a-z]*:kms:[a-z0-9-]+:[0-9]{12}:key/[a-zA-Z0-9-]+" : "arn:aws[-a-z]*:kms:[a-z0-9-]+:[0-9]{12}:key/" & KmsKeyId'
  at:
    AWS::EFS::FileSystem: /KmsKeyId
    AWS::S3Files::FileSystem: /KmsKeyId

- rule: transform
  why: The schema's pattern fits every key, which hides a change of key. Only an alias may stand for any key.
  with: '$contains(KeyId, "alias/") ? "arn:aws[-a-z]*:kms:[a-z0-9-]+:[0-9]{12}:key/[a-zA-Z0-9-]+" : "arn:aws[-a-z]*:kms:[a-z0-9-]+:[0-9]{12}:key/" & KeyId'
  at:
    AWS::KinesisAnalyticsV2::Application: ApplicationEncryptionConfiguration/KeyId

- rule: transform
  why: The schema's pattern fits every location.
  with: ""
  at:
    AWS::DirectConnect::Connection: /Location
    AWS::DirectConnect::Lag: /Location

- rule: transform
  why: The schema's pattern takes 16.1 for 16.10; the version spelling does the job safely.
  with: ""
  at:
    AWS::RDS::DBCluster: /EngineVersion
    AWS::RDS::DBInstance: /EngineVersion

- rule: transform
  why: The schema's expression drops the account and the qualifier; a name equals its own ARN anyway.
  with: ""
  at:
    AWS::Lambda::Url: /TargetFunctionArn

- rule: transform
  why: The schema adds the prefix of a custom attribute, but not that of one for developers only.
  with: "'custom:' & Name $OR (DeveloperOnlyAttribute ? 'dev:custom:' & Name : Name)"
  at:
    AWS::Cognito::UserPool: /Schema/*/Name

- rule: transform
  why: An access string starts from no rights, and ElastiCache writes that out as -@all before the first right.
  with: '$replace(AccessString, " +", " -@all +", 1)'
  at:
    AWS::ElastiCache::User: /AccessString

- rule: transform
  why: The schema's pattern takes an attribute for any longer one that starts or ends like it.
  with: '"(.*;)? *" & ExtraConnectionAttributes & ($substring(ExtraConnectionAttributes, -1) = ";" ? ".*" : "(;.*)?")'
  at:
    AWS::DMS::Endpoint: /ExtraConnectionAttributes

- rule: transform
  why: The read gives the version that LATEST stands for. A service on an older one has yet to move.
  with: 'PlatformVersion = "LATEST" ? "1.4.0"'
  at:
    AWS::ECS::Service: /PlatformVersion
    AWS::ECS::TaskSet: /PlatformVersion

- rule: transform
  why: A trail with no selectors logs all management events, and reads back with the selector that says so.
  with: >-
    $count(EventSelectors) = 0 ?
    [{"IncludeManagementEvents": true, "ReadWriteType": "All", "DataResources": [], "ExcludeManagementEventSources": []}]
  at:
    AWS::CloudTrail::Trail: /EventSelectors

- rule: transform
  why: API Gateway writes out the short form execute-api:/ as the ARN of the API itself.
  with: >-
    $contains($string(Policy), '"execute-api:/') ? $replace($string(Policy), '"execute-api:/',
    '"arn:aws' & ($contains($region, 'cn-') ? '-cn' : $contains($region, '-gov-') ? '-us-gov' : '') &
    ':execute-api:' & $region & ':' & $account & ':' & RestApiId & '/')
  at:
    AWS::ApiGateway::RestApi: /Policy

- rule: transform
  why: A prefix is taken to end in a slash, and is stored without one.
  with: '$replace(Prefix, /\/$/, "")'
  at:
    AWS::ECR::RepositoryCreationTemplate: /Prefix

- rule: transform
  why: The schema allows a last slash, which a prefix is taken to have anyway.
  with: '$replace(EcrRepositoryPrefix, /\/$/, "")'
  at:
    AWS::ECR::PullThroughCacheRule: /EcrRepositoryPrefix

- rule: transform
  why: A certificate always lists its own domain among its alternative names.
  with: "$distinct($append([DomainName], SubjectAlternativeNames))[]"
  at:
    AWS::CertificateManager::Certificate: /SubjectAlternativeNames

- rule: transform
  why: SES takes its older names, such as renderingFailure, and returns RENDERING_FAILURE.
  with: '$uppercase($replace(MatchingEventTypes, /([a-z])([A-Z])/, "$1_$2"))'
  at:
    AWS::SES::ConfigurationSetEventDestination: MatchingEventTypes/*

- rule: transform
  why: SES takes its older names, such as messageTag, and returns MESSAGE_TAG.
  with: '$uppercase($replace(DimensionValueSource, /([a-z])([A-Z])/, "$1_$2"))'
  at:
    AWS::SES::ConfigurationSetEventDestination: DimensionValueSource

- rule: transform
  why: ECS returns the resources to pack by in upper case, and host under its other name.
  with: '$lookup({"cpu": "CPU", "memory": "MEMORY", "host": "instanceId"}, Field)'
  at:
    AWS::ECS::Service: /PlacementStrategies/*/Field

- rule: transform
  why: ECS takes a task's size in vCPUs too, and stores it in units of 1,024 to one.
  with: '$contains($lowercase(Cpu), "vcpu") ? $string($number($trim($substringBefore($lowercase(Cpu), "vcpu"))) * 1024)'
  at:
    AWS::ECS::TaskDefinition: /Cpu

- rule: transform
  why: ECS takes a task's memory in GB too, and stores it in MiB.
  with: '$contains($lowercase(Memory), "gb") ? $string($number($trim($substringBefore($lowercase(Memory), "gb"))) * 1024)'
  at:
    AWS::ECS::TaskDefinition: /Memory

- rule: transform
  why: The spec says that it "is no longer supported and is always set to 1".
  with: "1"
  at:
    AWS::ServiceDiscovery::Service: /HealthCheckCustomConfig/FailureThreshold

- rule: transform
  why: AppSync rounds the time down to the hour.
  with: "$floor(Expires / 3600) * 3600"
  at:
    AWS::AppSync::ApiKey: /Expires

# Alternatives, and values that AWS refuses to take back

- rule: alternatives
  why: WAF takes exactly one action, statement, field, pattern or key, and the schema allows several.
  at:
    AWS::WAFv2::WebACL: /DefaultAction Rules/*/Action OverrideAction ActionToUse
    AWS::WAFv2::RuleGroup: Rules/*/Action
    AWS::WAFv2::*: Statement Statements/* ScopeDownStatement FieldToMatch MatchPattern CustomKeys/* RedactedFields/*

- rule: alternatives
  why: A rule has an action of its own, or overrides those of the group that it names.
  with: Action OverrideAction
  at:
    AWS::WAFv2::WebACL: /Rules/*

- rule: alternatives
  why: The read describes a forward action both ways, and the one that is not changed would contradict the other.
  with: TargetGroupArn ForwardConfig
  at:
    AWS::ElasticLoadBalancingV2::Listener: /DefaultActions/*
    AWS::ElasticLoadBalancingV2::ListenerRule: /Actions/*

- rule: alternatives
  why: A route has one target.
  with: >-
    CarrierGatewayId CoreNetworkArn EgressOnlyInternetGatewayId GatewayId InstanceId LocalGatewayId NatGatewayId
    NetworkInterfaceId TransitGatewayId VpcEndpointId VpcPeeringConnectionId
  at:
    AWS::EC2::Route: /

- rule: alternatives
  why: An alarm has one kind of statistic.
  with: Statistic ExtendedStatistic
  at:
    AWS::CloudWatch::Alarm: /

- rule: alternatives
  why: A group launches from one source.
  with: LaunchConfigurationName LaunchTemplate MixedInstancesPolicy
  at:
    AWS::AutoScaling::AutoScalingGroup: /

- rule: alternatives
  why: A launch template is named by its id or its name, and the read gives both.
  with: LaunchTemplateId LaunchTemplateName
  at:
    AWS::AutoScaling::AutoScalingGroup: /LaunchTemplate LaunchTemplateSpecification

- rule: alternatives
  why: A distribution has one certificate.
  with: AcmCertificateArn CloudFrontDefaultCertificate IamCertificateId
  at:
    AWS::CloudFront::Distribution: ViewerCertificate

- rule: alternatives
  why: An origin is of one kind.
  with: CustomOriginConfig S3OriginConfig VpcOriginConfig
  at:
    AWS::CloudFront::Distribution: Origins/*

- rule: alternatives
  why: Objects expire after some days or on a date.
  with: ExpirationDate ExpirationInDays
  at:
    AWS::S3::Bucket: /LifecycleConfiguration/Rules/*

- rule: alternatives
  why: A trail takes basic or advanced selectors.
  with: AdvancedEventSelectors EventSelectors
  at:
    AWS::CloudTrail::Trail: /

- rule: alternatives
  why: An application's code comes from one place.
  at:
    AWS::KinesisAnalyticsV2::Application: CodeContent

- rule: alternatives
  why: Each of these is exactly one kind of step or action, and the schema allows several.
  at:
    AWS::Logs::Transformer: /TransformerConfig/*
    AWS::IoT::TopicRule: Actions/* ErrorAction

- rule: alternatives
  why: A job is sized by capacity or by workers. The spec says not to set both.
  with: MaxCapacity WorkerType
  at:
    AWS::Glue::Job: /

- rule: alternatives
  why: A job is sized by capacity or by workers. The spec says not to set both.
  with: MaxCapacity NumberOfWorkers
  at:
    AWS::Glue::Job: /

- rule: alternatives
  why: The spec calls these mutually exclusive.
  with: ScalingConfig ProvisionedPollerConfig
  at:
    AWS::Lambda::EventSourceMapping: /

- rule: alternatives
  why: A queue has one kind of encryption.
  with: KmsMasterKeyId SqsManagedSseEnabled
  at:
    AWS::SQS::Queue: /

- rule: excluded
  why: The read adds the capacity that the workers come to, and Glue refuses it beside them.
  with: {members: MaxCapacity AllocatedCapacity, while: WorkerType, is: "*"}
  at:
    AWS::Glue::Job: /

- rule: excluded
  why: The read repeats the capacity under its older name, and Glue refuses both together.
  with: {members: AllocatedCapacity, while: MaxCapacity, is: "*"}
  at:
    AWS::Glue::Job: /

- rule: excluded
  why: DynamoDB refuses provisioned capacity on a table that is billed by the request.
  with: {members: ProvisionedThroughput, while: /BillingMode, is: PAY_PER_REQUEST}
  at:
    AWS::DynamoDB::Table: / /GlobalSecondaryIndexes/*

- rule: excluded
  why: Only a table that is billed by the request has these limits.
  with: {members: OnDemandThroughput, while: /BillingMode, is: PROVISIONED}
  at:
    AWS::DynamoDB::Table: / /GlobalSecondaryIndexes/*

- rule: excluded
  why: DynamoDB refuses provisioned capacity on a table that is billed by the request.
  with: {members: WriteProvisionedThroughputSettings, while: /BillingMode, is: PAY_PER_REQUEST}
  at:
    AWS::DynamoDB::GlobalTable: / /GlobalSecondaryIndexes/*

- rule: excluded
  why: DynamoDB refuses provisioned capacity on a table that is billed by the request.
  with: {members: ReadProvisionedThroughputSettings, while: /BillingMode, is: PAY_PER_REQUEST}
  at:
    AWS::DynamoDB::GlobalTable: /Replicas/* /Replicas/*/GlobalSecondaryIndexes/*

- rule: excluded
  why: An on-demand stream reads back with the shards that it has, and refuses a number.
  with: {members: ShardCount, while: StreamModeDetails/StreamMode, is: ON_DEMAND}
  at:
    AWS::Kinesis::Stream: /

- rule: excluded
  why: Only the provisioned mode takes a throughput.
  with: {members: ProvisionedThroughputInMibps, while: ThroughputMode, is: bursting elastic}
  at:
    AWS::EFS::FileSystem: /

- rule: excluded
  why: These volumes read back with the rate that their size gives them, and take none.
  with: {members: Iops Throughput, while: VolumeType, is: gp2 st1 sc1 standard}
  at:
    AWS::EC2::Volume: /

- rule: excluded
  why: These kinds of storage take no rate.
  with: {members: Iops StorageThroughput, while: StorageType, is: gp2 standard}
  at:
    AWS::RDS::DBInstance: /

- rule: excluded
  why: A check that only opens a connection has no path and no status codes.
  with: {members: HealthCheckPath Matcher, while: HealthCheckProtocol, is: TCP}
  at:
    AWS::ElasticLoadBalancingV2::TargetGroup: /

- rule: excluded
  why: The spec says that the zone cannot be set beside it.
  with: {members: AvailabilityZone, while: MultiAZ, is: "true"}
  at:
    AWS::DMS::ReplicationConfig: /ComputeConfig

- rule: excluded
  why: The spec says not to give an end date beside it.
  with: {members: EndDate, while: EndDateType, is: unlimited}
  at:
    AWS::EC2::CapacityReservation: /

- rule: excluded
  why: The spec says that a report cannot be asked for beside it.
  with: {members: ReportUri, while: ModeBlock, is: "true"}
  at:
    AWS::CloudFront::ResponseHeadersPolicy: XSSProtection

- rule: excluded
  why: The spec says that a length cannot be given beside it.
  with: {members: MaximumLength, while: Permission, is: DISABLED}
  at:
    AWS::AppStream::Stack: /UserSettings/*

- rule: excluded
  why: The spec says that the legacy setting can no longer be given beside its successor.
  with: {members: UnusedAccountValidityDays, while: /Policies/PasswordPolicy/TemporaryPasswordValidityDays, is: "*"}
  at:
    AWS::Cognito::UserPool: /AdminCreateUserConfig

- rule: duplicate
  why: The spec calls the threshold a deprecated shorthand for the expression. The read has both, and only one may be sent.
  with: ThresholdExpression Threshold
  at:
    AWS::CE::AnomalySubscription: /

- rule: duplicate
  why: WAF returns the search string in both forms and refuses a statement that has both.
  with: SearchString SearchStringBase64
  at:
    AWS::WAFv2::*: ByteMatchStatement

- rule: duplicate
  why: The read repeats a condition's values in their older place, and the service refuses both together.
  with: PathPatternConfig Values
  at:
    AWS::ElasticLoadBalancingV2::ListenerRule: /Conditions/*

- rule: duplicate
  why: The read repeats a condition's values in their older place, and the service refuses both together.
  with: HostHeaderConfig Values
  at:
    AWS::ElasticLoadBalancingV2::ListenerRule: /Conditions/*

# Synonyms

- {rule: synonyms, with: Eq Equals, at: &criterion {AWS::GuardDuty::Filter: /FindingCriteria/Criterion/*},
   why: &deprecated "The spec describes the two alike. The short name is the deprecated one."}
- {rule: synonyms, with: Neq NotEquals, at: *criterion, why: *deprecated}
- {rule: synonyms, with: Gt GreaterThan, at: *criterion, why: *deprecated}
- {rule: synonyms, with: Gte GreaterThanOrEqual, at: *criterion, why: *deprecated}
- {rule: synonyms, with: Lt LessThan, at: *criterion, why: *deprecated}
- {rule: synonyms, with: Lte LessThanOrEqual, at: *criterion, why: *deprecated}

# Lists whose order counts

- rule: ordered
  why: The schema marks these unordered, but commands, pipelines, columns, behaviours and name servers are taken in order.
  at:
    AWS::AppSync::Resolver: /PipelineConfig/Functions
    AWS::ECS::TaskDefinition: DnsServers DnsSearchDomains
    AWS::IoTAnalytics::Datastore: SchemaDefinition/Columns
    AWS::IoTEvents::DetectorModel: Actions
    AWS::Lightsail::Distribution: /CacheBehaviors
    AWS::Lightsail::Container: Command
    AWS::SageMaker::ProcessingJob: ContainerArguments ContainerEntrypoint
    AWS::KinesisAnalyticsV2::Application: RecordColumns
    AWS::Logs::Transformer: /TransformerConfig Csv/Columns
    AWS::SSMContacts::Plan: /Stages

- rule: ordered
  why: These are tried or applied in order, though their items look like those of a set.
  at:
    AWS::CodeArtifact::Repository: /Upstreams
    AWS::Glue::Crawler: /Classifiers
    AWS::ElastiCache::*: PreferredAvailabilityZones PreferredCacheClusterAZs ReplicaAvailabilityZones
    AWS::RDS::DBInstance: /DomainDnsIps

- rule: ordered
  why: The spec says that these are taken in the order given.
  at:
    AWS::FMS::Policy: FirstEntries LastEntries
    AWS::SSMContacts::Rotation: /ContactIds

# Sets

- rule: set
  why: A network is the same whatever the order of its subnets, groups, zones, endpoints and addresses.
  at:
    "*": >-
      SubnetIds Subnets SecurityGroupIds SecurityGroups VpcSecurityGroupIds VPCSecurityGroups DBSecurityGroups
      CacheSecurityGroupNames AvailabilityZones VpcEndpointIds RouteTableIds NetworkLoadBalancerArns
      GatewayLoadBalancerArns Ipv6Addresses PrivateIpAddresses Ipv4Prefixes Ipv6Prefixes

- rule: set
  why: A list of what is allowed, included or excluded is a test of membership.
  at:
    "*": >-
      AllowedMethods CachedMethods AllowMethods AllowHeaders AllowOrigins ExposeHeaders AllowedHeaders AllowedOrigins
      AllowedPrincipals AllowedAudience AllowedClients AllowedScopes AllowedInstanceTypes ExcludedInstanceTypes
      AllowedUrls BlockedUrls DeniedUrls AuthorizationScopes Audience Principals ManagedPolicyArns RoleArns AccountIds
      ExcludedAccounts AwsRegions CountryCodes Exclusions ExclusionPatterns InclusionPatterns SubjectAlternativeNames

- rule: set
  why: Every one of these is notified, watched or logged; none comes first.
  at:
    "*": >-
      AlarmActions OKActions InsufficientDataActions AlarmNames MetricNames EventCategories EnableCloudwatchLogsExports
      NotificationARNs NotificationArns NotificationEvents EventTypeIds LogDeliveryConfigurations AssociatedRoles

- rule: set
  why: Providers share tasks by weight and base, and constraints all apply.
  at:
    "*": CapacityProviders CapacityProviderStrategy DefaultCapacityProviderStrategy PlacementConstraints

- rule: set
  why: Indexes and attribute definitions are named and returned in DynamoDB's own order; only a key schema is ordered.
  at:
    AWS::DynamoDB::Table: /AttributeDefinitions /GlobalSecondaryIndexes /LocalSecondaryIndexes NonKeyAttributes

- rule: set
  why: Cognito stores these as sets and returns them sorted.
  at:
    AWS::Cognito::UserPool: >-
      /AliasAttributes /UsernameAttributes /AutoVerifiedAttributes /Schema /EnabledMfas AllowedFirstAuthFactors
      AttributesRequireVerificationBeforeUpdate
    AWS::Cognito::UserPoolClient: >-
      /ExplicitAuthFlows /ReadAttributes /WriteAttributes /AllowedOAuthFlows /AllowedOAuthScopes /CallbackURLs
      /LogoutURLs /SupportedIdentityProviders
    AWS::Cognito::UserPoolResourceServer: /Scopes
    AWS::Cognito::UserPoolIdentityProvider: /IdpIdentifiers
    AWS::Cognito::UserPoolRiskConfigurationAttachment: EventFilter
    AWS::Cognito::LogDeliveryConfiguration: /LogConfigurations

- rule: set
  why: CloudFront matches these by name, code or event. Cache behaviours and the members of an origin group stay ordered.
  at:
    AWS::CloudFront::Distribution: >-
      Aliases Origins OriginCustomHeaders OriginSSLProtocols CustomErrorResponses FunctionAssociations
      LambdaFunctionAssociations TrustedKeyGroups TrustedSigners WhitelistedNames Headers QueryStringCacheKeys Locations
      StatusCodes/Items
    AWS::CloudFront::CachePolicy: Cookies Headers QueryStrings
    AWS::CloudFront::OriginRequestPolicy: Cookies Headers QueryStrings
    AWS::CloudFront::KeyGroup: Items
    AWS::CloudFront::VpcOrigin: OriginSSLProtocols
    AWS::CloudFront::DistributionTenant: /Domains Locations

- rule: set
  why: API Gateway keeps these in maps, by status code, stage or name.
  at:
    AWS::ApiGateway::Method: /MethodResponses IntegrationResponses CacheKeyParameters
    AWS::ApiGateway::RestApi: /BinaryMediaTypes
    AWS::ApiGateway::UsagePlan: /ApiStages
    AWS::ApiGateway::ApiKey: /StageKeys
    AWS::AppSync::GraphQLApi: /AdditionalAuthenticationProviders

- rule: set
  why: Listeners, targets and registrations are told apart by port or name.
  at:
    AWS::ElasticLoadBalancing::LoadBalancer: >-
      /Listeners /Instances /Policies /AppCookieStickinessPolicy /LBCookieStickinessPolicy PolicyNames InstancePorts
      LoadBalancerPorts
    AWS::ElasticLoadBalancingV2::Listener: ForwardConfig/TargetGroups
    AWS::ECS::Service: /LoadBalancers /ServiceRegistries /VpcLatticeConfigurations
    AWS::ECS::TaskSet: /LoadBalancers /ServiceRegistries
    AWS::GlobalAccelerator::*: EndpointConfigurations PortOverrides PortRanges
    AWS::AutoScaling::AutoScalingGroup: /LoadBalancerNames

- rule: set
  why: The service returns these in an order of its own, although the schema says that order is kept.
  at:
    AWS::IoT::ThingType: SearchableAttributes
    AWS::S3::Bucket: /IntelligentTieringConfigurations
    AWS::Backup::BackupPlan: BackupPlanRule
    AWS::Lambda::Url: AllowHeaders AllowMethods AllowOrigins ExposeHeaders
    AWS::Batch::JobDefinition: Environment
    AWS::Neptune::DBCluster: /AvailabilityZones /VpcSecurityGroupIds /EnableCloudwatchLogsExports /AssociatedRoles
    AWS::Events::Rule: SecurityGroups Subnets

- rule: set
  why: Any one of these is a match, or all of them apply together.
  at:
    AWS::EC2::PrefixList: /Entries
    AWS::WAFv2::*: >-
      Addresses RegularExpressionList TokenDomains RuleLabels ExcludedRules RuleActionOverrides AsnList IncludedHeaders
      ExcludedHeaders IncludedCookies ExcludedCookies IncludedPaths
    AWS::CloudWatch::Alarm: /Metrics
    AWS::CloudWatch::MetricStream: /IncludeFilters /ExcludeFilters /StatisticsConfigurations AdditionalStatistics IncludeMetrics
    AWS::Config::ConfigRule: ComplianceResourceTypes SourceDetails /EvaluationModes
    AWS::Lambda::EventSourceMapping: Filters KafkaBootstrapServers /SourceAccessConfigurations
    AWS::Lambda::CodeSigningConfig: SigningProfileVersionArns
    AWS::Pipes::Pipe: Filters
    AWS::EFS::FileSystem: /LifecyclePolicies
    AWS::EFS::AccessPoint: SecondaryGids
    AWS::EKS::FargateProfile: /Selectors
    AWS::ElastiCache::ReplicationGroup: /UserGroupIds
    AWS::ECR::ReplicationConfiguration: Destinations RepositoryFilters
    AWS::CodeStarNotifications::NotificationRule: /Targets
    AWS::CodeDeploy::DeploymentGroup: >-
      /AutoScalingGroups /TriggerConfigurations TriggerEvents Alarms Events /Ec2TagFilters Ec2TagGroup
      /OnPremisesInstanceTagFilters OnPremisesTagGroup TargetGroupInfoList ElbInfoList
    AWS::CertificateManager::Certificate: /DomainValidationOptions
    AWS::SSM::Association: /Targets/*/Values /CalendarNames
    AWS::SSM::MaintenanceWindowTask: /Targets/*/Values
    AWS::SSM::PatchBaseline: /PatchGroups PatchFilters/*/Values Products
    AWS::ResourceGroups::Group: ResourceTypeFilters TagFilters/*/Values /Resources /Configuration /Configuration/*/Parameters
    AWS::Bedrock::Guardrail: FiltersConfig TopicsConfig WordsConfig ManagedWordListsConfig PiiEntitiesConfig RegexesConfig
    AWS::Budgets::BudgetsAction: /Subscribers Users Groups Roles InstanceIds TargetIds
    AWS::OpenSearchService::Domain: NodeOptions
    AWS::S3::MultiRegionAccessPoint: /Regions
    AWS::RolesAnywhere::TrustAnchor: /NotificationSettings
    AWS::Amplify::Domain: /SubDomainSettings
    AWS::AppStream::Stack: /UserSettings /StorageConnectors /AccessEndpoints
    AWS::FIS::ExperimentTemplate: /StopConditions
    AWS::Glue::Trigger: Conditions /Actions
    AWS::Glue::Crawler: >-
      S3Targets CatalogTargets DeltaTargets MongoDBTargets JdbcTargets DynamoDBTargets IcebergTargets HudiTargets
    AWS::CodePipeline::Pipeline: /ArtifactStores /DisableInboundStageTransitions /Variables OutputVariables
    AWS::EC2::VPCEndpoint: PrivateDnsSpecifiedDomains
    AWS::RUM::AppMonitor: /DomainList
    AWS::RolesAnywhere::Profile: /AttributeMappings MappingRules
    AWS::Macie::CustomDataIdentifier: /Keywords /IgnoreWords
    AWS::EC2::*: TagSpecifications
    AWS::ECS::Service: LifecycleStages
    AWS::BedrockAgentCore::*: Scopes SupportedVersions Required
    AWS::DocDB::EventSubscription: /SourceIds
    AWS::GuardDuty::MalwareProtectionPlan: ObjectPrefixes
    AWS::Inspector::AssessmentTemplate: /RulesPackageArns
    AWS::ResourceExplorer2::View: /IncludedProperties
    AWS::SSM::ResourceDataSync: SourceRegions
    AWS::Synthetics::Group: /ResourceArns

# Keys and padding

- rule: key
  why: An option is named by its namespace, its name and, for some, a resource.
  with: OptionName Namespace ResourceName
  at:
    AWS::ElasticBeanstalk::*: /OptionSettings

- rule: key
  why: A behaviour is the one for its path, whichever origin it sends that to.
  with: PathPattern
  at:
    AWS::CloudFront::Distribution: CacheBehaviors

- rule: key
  why: A group has one rule for a peer, a protocol and a range of ports, whatever its description.
  with: CidrIp CidrIpv6 SourceSecurityGroupId SourcePrefixListId IpProtocol FromPort ToPort
  at:
    AWS::EC2::SecurityGroup: /SecurityGroupIngress

- rule: key
  why: A group has one rule for a peer, a protocol and a range of ports, whatever its description.
  with: CidrIp CidrIpv6 DestinationSecurityGroupId DestinationPrefixListId IpProtocol FromPort ToPort
  at:
    AWS::EC2::SecurityGroup: /SecurityGroupEgress

- rule: key
  why: A prefix list has each block once.
  with: Cidr
  at:
    AWS::EC2::PrefixList: /Entries

- rule: key
  why: A classic load balancer has one listener on a port.
  with: LoadBalancerPort
  at:
    AWS::ElasticLoadBalancing::LoadBalancer: /Listeners

- rule: padded
  why: The read lists every setting, with its default where none was given.
  at:
    AWS::ElasticLoadBalancingV2::*: LoadBalancerAttributes TargetGroupAttributes ListenerAttributes
    AWS::ElasticBeanstalk::*: /OptionSettings
    AWS::RDS::OptionGroup: OptionSettings
    AWS::ECS::Cluster: /ClusterSettings
    AWS::RedshiftServerless::Workgroup: /ConfigParameters
    AWS::GuardDuty::Detector: /Features AdditionalConfiguration
    AWS::AppStream::Stack: /UserSettings
    AWS::RolesAnywhere::TrustAnchor: /NotificationSettings

- rule: key
  why: A stack has one permission for each action.
  with: Action
  at:
    AWS::AppStream::Stack: /UserSettings

- rule: key
  why: A trust anchor has one setting for each event and channel.
  with: Event Channel
  at:
    AWS::RolesAnywhere::TrustAnchor: /NotificationSettings

- rule: added
  why: Every user pool has the standard attributes.
  with:
    Name: [
      address, birthdate, email, email_verified, family_name, gender, given_name, identities, locale, middle_name, name,
      nickname, phone_number, phone_number_verified, picture, preferred_username, profile, sub, updated_at, website, zoneinfo]
  at:
    AWS::Cognito::UserPool: /Schema

- rule: added
  why: Cognito gives each user an id.
  with: {Name: [sub]}
  at:
    AWS::Cognito::UserPoolUser: /UserAttributes

- rule: added
  why: Firehose fills in the parameters that a processor leaves out.
  with: {ParameterName: [NumberOfRetries, RoleArn, BufferSizeInMBs, BufferIntervalInSeconds]}
  at:
    AWS::KinesisFirehose::DeliveryStream: Processors/*/Parameters

# Spellings

- rule: spelling
  with: any-case
  why: A weekly window's day names are stored in lower case.
  at:
    "*": PreferredMaintenanceWindow

- rule: spelling
  with: any-case
  why: The database services store identifiers and group names in lower case.
  at:
    AWS::Redshift::*: >-
      ClusterIdentifier ParameterGroupName ClusterParameterGroupName ClusterSubnetGroupName SubscriptionName
      ScheduledActionName EndpointName SubnetGroupName SnapshotClusterIdentifier
    AWS::ElastiCache::*: >-
      ClusterName CacheSubnetGroupName CacheParameterGroupName ReplicationGroupId ServerlessCacheName UserGroupId UserId
      UserGroupIds/* UserIds/* GlobalReplicationGroupId Engine
    AWS::MemoryDB::*: ClusterName SubnetGroupName ParameterGroupName ACLName Engine MaintenanceWindow /UserName /UserNames/*
    AWS::DocDB::*: >-
      GlobalClusterIdentifier SourceDBClusterIdentifier SubscriptionName DBClusterIdentifier DBInstanceIdentifier
      DBSubnetGroupName
    AWS::DocDBElastic::Cluster: /ClusterName
    AWS::Neptune::*: GlobalClusterIdentifier SourceDBClusterIdentifier SubscriptionName
    AWS::RDS::*: >-
      GlobalClusterIdentifier SourceDBClusterIdentifier DBInstanceParameterGroupName DBClusterIdentifiers/*
      DBInstanceIdentifiers/*
    AWS::DMS::*: >-
      EndpointIdentifier EndpointType ReplicationConfigIdentifier ReplicationSubnetGroupIdentifier ReplicationSubnetGroupId
      SubscriptionName ReplicationInstanceIdentifier
    AWS::Glue::Database: /DatabaseName /DatabaseInput/Name
    AWS::Glue::Table: /Name /TableInput/Name
    AWS::Glue::TableOptimizer: /DatabaseName
    AWS::Glue::UserDefinedFunction: /DatabaseName
    AWS::LakeFormation::*: DatabaseName TableName TagKey TagValues/*
    AWS::Cassandra::Type: /TypeName

- rule: spelling
  with: any-case
  why: A family is one of AWS's own words, such as mysql8.0, and a source is an identifier in lower case.
  at:
    AWS::RDS::*: /Family /SourceIds/*
    AWS::Neptune::*: /Family /SourceIds/*
    AWS::DocDB::*: /SourceIds/*
    AWS::Redshift::*: /SourceIds/*
    AWS::MemoryDB::*: /Family
    AWS::ElastiCache::*: /CacheParameterGroupFamily

- rule: spelling
  with: any-case
  why: These are choices that the schema gives no enum for, and the service takes in any case.
  at:
    AWS::Batch::ComputeEnvironment: /State ComputeResources/Type AllocationStrategy
    AWS::Batch::JobDefinition: /Type EvaluateOnExit/*/Action
    AWS::ElasticLoadBalancing::LoadBalancer: Protocol InstanceProtocol
    AWS::RAM::Permission: /ResourceType
    AWS::Lambda::Url: AllowMethods/*
    AWS::ApiGatewayV2::Api: AllowMethods/*
    AWS::ApiGateway::Authorizer: /Type

- rule: spelling
  with: any-case
  why: The names of HTTP headers have no case, and WAF matches query arguments without it too.
  at:
    AWS::WAFv2::*: SingleHeader/Name SingleQueryArgument/Name
    AWS::ApiGatewayV2::Api: AllowHeaders/* ExposeHeaders/*
    AWS::Lambda::Url: AllowHeaders/* ExposeHeaders/*

- rule: spelling
  with: any-case
  why: Domain names have no case, and these services store them in lower case.
  at:
    AWS::Route53Resolver::ResolverRule: /DomainName
    AWS::ElasticLoadBalancingV2::ListenerRule: HostHeaderConfig/Values/*
    AWS::CloudFront::Distribution: Aliases/*

- rule: spelling
  with: any-case
  why: A thumbprint is hexadecimal, and IAM stores it in lower case.
  at:
    AWS::IAM::OIDCProvider: /ThumbprintList/*

- rule: spelling
  with: trailing-dot
  why: The resolver stores a domain name in its absolute form.
  at:
    AWS::Route53Resolver::ResolverRule: /DomainName
    AWS::Route53Resolver::FirewallDomainList: /Domains/*

- rule: spelling
  with: trimmed
  why: The service drops or adds a final line break, which means nothing in this text.
  at:
    AWS::EKS::Addon: /ConfigurationValues
    AWS::NetworkFirewall::RuleGroup: RulesString

- rule: spelling
  with: network
  why: EC2 clears the host bits of a block, so that 10.0.0.5/24 is stored as 10.0.0.0/24.
  at:
    AWS::EC2::*: CidrBlock Ipv6CidrBlock CidrIp CidrIpv6 DestinationCidrBlock DestinationIpv6CidrBlock

- rule: spelling
  with: version
  why: Given a major or minor version, the service picks a release of it and returns that.
  at:
    "*": /EngineVersion /MajorEngineVersion

- rule: spelling
  with: typed
  why: A pattern that has the number 7 does not match an event that has the text "7", and the services keep the type.
  at:
    AWS::Events::*: /EventPattern
    AWS::SNS::Subscription: /FilterPolicy

# Values that are the same as none

- rule: omitted
  with: ""
  why: Most services do not return an empty description, and some return one where there is none.
  at:
    "*": Description AlarmDescription Comment

- rule: omitted
  with: ""
  why: A tag with an empty value may come back with none.
  at:
    "*": Tags/*/Value

- rule: omitted
  with: ""
  why: An empty pattern matches every event, as no pattern does.
  at:
    AWS::Logs::*: /FilterPattern

- rule: omitted
  with: {}
  why: These are maps with free keys that the schema calls just objects, and an empty one is not returned.
  at:
    "*": >-
      Parameters DefaultArguments NonOverridableArguments Arguments RequestParameters RequestTemplates ResponseParameters
      ResponseTemplates StageVariables RouteSettings RequestModels SupportedLoginProviders TaskParameters
    AWS::Logs::LogGroup: /DataProtectionPolicy

- rule: omitted
  with: {}
  why: These only group optional settings, so an empty one, which generated templates often have, sets nothing.
  at:
    AWS::Batch::JobDefinition: /RetryStrategy /Timeout
    AWS::Cognito::UserPool: /LambdaConfig StringAttributeConstraints NumberAttributeConstraints
    AWS::ECS::TaskDefinition: LinuxParameters LinuxParameters/Capabilities
    AWS::IoT::Thing: /AttributePayload
    AWS::Lambda::Event*: /DestinationConfig
    AWS::Route53::HostedZone: /HostedZoneConfig

- rule: omitted
  with: (none)
  why: API Gateway calls the empty base path so.
  at:
    AWS::ApiGateway::BasePathMapping*: /BasePath

- rule: omitted
  with: ""
  why: The empty base path is the one that a mapping has when none is given.
  at:
    AWS::ApiGateway::BasePathMapping*: /BasePath

- rule: omitted
  with: STANDARD
  why: A table that has never changed its class is described without one.
  at:
    AWS::DynamoDB::*: TableClass

- rule: omitted
  with: false
  why: The read leaves this switch out when it is off.
  at:
    AWS::DynamoDB::*: SSESpecification/SSEEnabled TimeToLiveSpecification/Enabled ContributorInsightsSpecification/Enabled
    AWS::ECS::Service: Alarms/Enable Alarms/Rollback
    AWS::SQS::Queue: /FifoQueue /ContentBasedDeduplication
    AWS::SNS::Topic: /FifoTopic /ContentBasedDeduplication

- rule: defaults
  with: {Type: REGULAR}
  why: Cost Explorer writes out the default type of each rule.
  at:
    AWS::CE::CostCategory: /Rules

# Tags that services own

- rule: owned-tags
  with: >-
    AmazonECSManaged AmazonFSxManaged AmazonMWAAManaged AWSNetworkFirewallManaged AWSMSKManaged FMManaged GuardDutyManaged
    OSISManaged
  why: A service marks what it manages with these, and its own permissions depend on the mark.
  at:
    AWS::EC2::*: /
    AWS::AutoScaling::AutoScalingGroup: /

- rule: owned-tags
  with: LogDeliveryEnabled
  why: CloudWatch Logs marks the streams that it delivers to, and may write only to those.
  at:
    AWS::KinesisFirehose::DeliveryStream: /

- rule: owned-tags
  with: FMManaged
  why: Firewall Manager marks what it manages.
  at:
    AWS::WAFv2::*: /
    AWS::NetworkFirewall::*: /

- rule: owned-tags
  with: "eks:cluster-name eks:nodegroup-name elasticbeanstalk:*"
  why: EKS and Elastic Beanstalk find the groups, templates and instances that they made by these.
  at:
    AWS::AutoScaling::AutoScalingGroup: /
    AWS::EC2::*: /

# The respell fault. The marks of evidence are explained in in-use.yaml. In a path, * is each item of a list.
# In a value, {partition}, {region} and {account} are the resource's.

# Members that AWS adds, where they are missing, to the resource or to each object `at` a path. The object must have
# the values in `when`, and none of the members in `unless`.
defaults:
  - types: [AWS::EC2::VPC]
    add: {InstanceTenancy: default, EnableDnsSupport: true, EnableDnsHostnames: false}
    why: "[recorded]"
  - types: [AWS::EC2::Subnet]
    add:
      MapPublicIpOnLaunch: false
      AssignIpv6AddressOnCreation: false
      EnableDns64: false
      Ipv6Native: false
      PrivateDnsNameOptionsOnLaunch:
        {HostnameType: ip-name, EnableResourceNameDnsARecord: false, EnableResourceNameDnsAAAARecord: false}
    why: "[general]"
  - types: [AWS::EC2::SecurityGroup]
    add: {SecurityGroupEgress: [{IpProtocol: "-1", CidrIp: 0.0.0.0/0}]}
    why: A group that is given no outbound rule lets everything out. [general]
  - types: [AWS::EC2::SecurityGroup]
    at: [/SecurityGroupIngress/*, /SecurityGroupEgress/*]
    when: {IpProtocol: "-1"}
    add: {FromPort: -1, ToPort: -1}
    why: A rule for all protocols reads back with ports. [recorded]
  - types: [AWS::EC2::SecurityGroupIngress, AWS::EC2::SecurityGroupEgress]
    when: {IpProtocol: "-1"}
    add: {FromPort: -1, ToPort: -1}
    why: It is the same rule as in the group's list. [general]
  - types: [AWS::EC2::EIP]
    add: {Domain: vpc, NetworkBorderGroup: "{region}", PublicIpv4Pool: amazon}
    why: "[general]"
  - types: [AWS::EC2::NatGateway]
    add: {ConnectivityType: public}
    why: "[general]"
  - types: [AWS::EC2::VPCEndpoint]
    add:
      IpAddressType: ipv4
      ServiceRegion: "{region}"
      PrivateDnsEnabled: false
      RouteTableIds: []
      SubnetIds: []
      PolicyDocument: {Statement: [{Effect: Allow, Principal: "*", Action: "*", Resource: "*"}]}
    why: "[recorded]"
  - types: [AWS::IAM::Role, AWS::IAM::User, AWS::IAM::Group, AWS::IAM::InstanceProfile, AWS::IAM::ManagedPolicy]
    add: {Path: /}
    why: Seen for a group. [recorded]
  - types: [AWS::IAM::Role]
    add: {MaxSessionDuration: 3600, Description: ""}
    why: "[general]"
  - types: [AWS::Lambda::Function]
    add:
      Description: ""
      MemorySize: 128
      Timeout: 3
      PackageType: Zip
      Architectures: [x86_64]
      EphemeralStorage: {Size: 512}
      TracingConfig: {Mode: PassThrough}
      RecursiveLoop: Terminate
    why: "[general]"
  - types: [AWS::Lambda::Alias]
    add: {Description: ""}
    why: "[recorded]"
  - types: [AWS::Lambda::Version]
    add: {RuntimePolicy: {UpdateRuntimeOn: Auto}}
    why: "[recorded]"
  - types: [AWS::SQS::Queue]
    add: {DelaySeconds: 0, MaximumMessageSize: 1048576, MessageRetentionPeriod: 345600,
          ReceiveMessageWaitTimeSeconds: 0, VisibilityTimeout: 30}
    why: "[general]"
  - types: [AWS::SQS::Queue]
    unless: [KmsMasterKeyId]
    add: {SqsManagedSseEnabled: true}
    why: "[general]"
  - types: [AWS::SNS::Topic]
    add: {FifoTopic: false, ContentBasedDeduplication: false}
    why: "[recorded]"
  - types: [AWS::SNS::Subscription]
    add: {RawMessageDelivery: false}
    why: "[recorded]"
  - types: [AWS::ECS::Cluster]
    add: {ClusterSettings: [{Name: containerInsights, Value: disabled}], CapacityProviders: []}
    why: "[general]"
  - types: [AWS::ECS::Service]
    add:
      SchedulingStrategy: REPLICA
      EnableECSManagedTags: false
      EnableExecuteCommand: false
      DeploymentController: {Type: ECS}
      DeploymentConfiguration: {}
      PlacementConstraints: []
      PlacementStrategies: []
    why: "[general]"
  - types: [AWS::ECS::Service]
    at: [/DeploymentConfiguration]
    add: {MaximumPercent: 200, MinimumHealthyPercent: 100}
    why: "[general]"
  - types: [AWS::ECS::Service]
    at: [/NetworkConfiguration/AwsvpcConfiguration]
    add: {AssignPublicIp: DISABLED}
    why: "[general]"
  - types: [AWS::ECS::TaskDefinition]
    at: [/ContainerDefinitions/*]
    add: {Cpu: 0, Essential: true, Environment: [], MountPoints: [], PortMappings: [], VolumesFrom: []}
    why: These land inside a create-only list, where a careless comparison asks for a replacement. [general]
  - types: [AWS::ECS::TaskDefinition]
    at: [/ContainerDefinitions/*/PortMappings/*]
    add: {Protocol: tcp}
    why: "[general]"
  - types: [AWS::Events::Rule]
    add: {EventBusName: default, State: ENABLED, Targets: []}
    why: "[recorded]"
  - types: [AWS::Logs::LogGroup]
    add: {LogGroupClass: STANDARD, DataProtectionPolicy: {}, FieldIndexPolicies: []}
    why: "[recorded]"
  - types: [AWS::S3::Bucket]
    add:
      BucketEncryption: {ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]}
      OwnershipControls: {Rules: [{ObjectOwnership: BucketOwnerEnforced}]}
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
    why: "[recorded]"
  - types: [AWS::S3::Bucket]
    at: [/BucketEncryption/ServerSideEncryptionConfiguration/*]
    add: {BucketKeyEnabled: false}
    why: "[recorded]"
  - types: [AWS::S3::Bucket]
    at: [/LifecycleConfiguration]
    add: {TransitionDefaultMinimumObjectSize: all_storage_classes_128K}
    why: "[recorded]"
  - types: [AWS::KMS::Key]
    add:
      Description: ""
      Enabled: true
      EnableKeyRotation: false
      KeySpec: SYMMETRIC_DEFAULT
      KeyUsage: ENCRYPT_DECRYPT
      MultiRegion: false
      Origin: AWS_KMS
      KeyPolicy:
        Version: "2012-10-17"
        Statement: [{Effect: Allow, Principal: {AWS: "{account}"}, Action: "kms:*", Resource: "*"}]
    why: "[recorded]"
  - types: [AWS::EFS::FileSystem]
    add: {Encrypted: false, PerformanceMode: generalPurpose, ThroughputMode: bursting, LifecyclePolicies: []}
    why: "[recorded]"
  - types: [AWS::StepFunctions::StateMachine]
    add:
      StateMachineType: STANDARD
      EncryptionConfiguration: {Type: AWS_OWNED_KEY}
      LoggingConfiguration: {Level: "OFF", IncludeExecutionData: false}
      TracingConfiguration: {Enabled: false}
    why: "[recorded]"
  - types: [AWS::CloudWatch::CompositeAlarm]
    add: {ActionsEnabled: true, AlarmActions: [], OKActions: [], InsufficientDataActions: []}
    why: "[recorded]"
  - types: [AWS::ElasticLoadBalancingV2::LoadBalancer]
    add: {IpAddressType: ipv4}
    why: "[recorded]"
  - types: [AWS::ElasticLoadBalancingV2::TargetGroup]
    add: {TargetType: instance, Targets: [], HealthyThresholdCount: 5, UnhealthyThresholdCount: 2}
    why: "[recorded]"

# Lists of Key and Value that AWS fills up with the settings that were not given.
padding:
  - types: [AWS::ElasticLoadBalancingV2::LoadBalancer]
    list: LoadBalancerAttributes
    add: {deletion_protection.enabled: "false", load_balancing.cross_zone.enabled: "false"}
    why: A read holds every attribute; these are two of them. [recorded]
  - types: [AWS::ElasticLoadBalancingV2::TargetGroup]
    list: TargetGroupAttributes
    add: {stickiness.enabled: "false", target_group_health.dns_failover.minimum_healthy_targets.count: "1"}
    why: A read holds every attribute; these are two of them. [recorded]

# Values that come back in another form. They are rewritten after the defaults are added, `as` one of:
#
#   lower, upper  in that letter case
#   listed        by the table in `values`
#   arn           a name, with `text` before it; an ARN stays
#   name          an ARN, cut down to its name
#   suffixed      ending in `text`
#   text          a number, or each number in an object, as text
#   object        JSON text, parsed
#   indented      JSON text, with its keys sorted and other white space
#   policy        a list of one as that one, and an account as the ARN of its root
rewrites:
  - {types: [AWS::Batch::ComputeEnvironment], at: [/Type], as: upper, why: "[recorded]"}
  - types: [AWS::ElasticLoadBalancing::LoadBalancer]
    at: [/Listeners/*/Protocol, /Listeners/*/InstanceProtocol]
    as: upper
    why: "[recorded]"
  - {types: [AWS::Redshift::Cluster], at: [/ClusterIdentifier], as: lower, why: "[recorded]"}
  - {types: [AWS::Redshift::ClusterParameterGroup], at: [/ParameterGroupName], as: lower, why: "[recorded]"}
  - {types: [AWS::RDS::DBInstance], at: [/DBInstanceIdentifier], as: lower, why: &rds "RDS keeps names in lower case. [general]"}
  - {types: [AWS::RDS::DBCluster], at: [/DBClusterIdentifier], as: lower, why: *rds}
  - types: [AWS::WAFv2::WebACL, AWS::WAFv2::RuleGroup]
    at:
      - /Rules/*/Statement/ByteMatchStatement/FieldToMatch/SingleHeader/Name
      - /Rules/*/Statement/ByteMatchStatement/FieldToMatch/SingleQueryArgument/Name
    as: lower
    why: "[recorded]"
  - {types: [AWS::EMRServerless::Application], at: [/Type], as: listed, values: {SPARK: Spark}, why: "[recorded]"}
  - {types: [AWS::ECS::TaskSet], at: [/PlatformVersion], as: listed, values: {LATEST: 1.4.0}, why: "[recorded]"}
  - {types: [AWS::Neptune::DBCluster], at: [/EngineVersion], as: listed, values: {"1.3": 1.3.5.0}, why: "[recorded]"}
  - types: [AWS::Synthetics::Canary]
    at: [/Schedule/Expression]
    as: listed
    values: {rate(60 minutes): rate(1 hour)}
    why: "[recorded]"
  - types: [AWS::EC2::SecurityGroup]
    at: [/SecurityGroupIngress/*/IpProtocol, /SecurityGroupEgress/*/IpProtocol]
    as: listed
    values: &protocols {"1": icmp, "6": tcp, "17": udp, TCP: tcp, UDP: udp}
    why: &protocol EC2 names the protocols that it knows. [general]
  - types: [AWS::EC2::SecurityGroupIngress, AWS::EC2::SecurityGroupEgress]
    at: [/IpProtocol]
    as: listed
    values: *protocols
    why: *protocol
  - types: [AWS::Lambda::Alias]
    at: [/FunctionName]
    as: arn
    text: "arn:{partition}:lambda:{region}:{account}:function:"
    why: "[recorded]"
  - {types: [AWS::Lambda::Url], at: [/TargetFunctionArn], as: name, why: "[recorded]"}
  - {types: [AWS::Glue::Crawler], at: [/Role], as: name, why: "[recorded]"}
  - {types: [AWS::Route53::HostedZone], at: [/Name], as: suffixed, text: ., why: "The schema's transform allows for it."}
  - {types: [AWS::Config::ConfigRule], at: [/InputParameters], as: text, why: "[recorded]"}
  - {types: [AWS::SNS::Topic], at: [/ArchivePolicy], as: text, why: "[recorded]"}
  - {types: [AWS::SNS::Subscription], at: [/RedrivePolicy], as: object, why: "[recorded]"}
  - {types: [AWS::Logs::ResourcePolicy], at: [/PolicyDocument], as: indented, why: "[recorded]"}
  - types: [AWS::OpenSearchServerless::AccessPolicy, AWS::OpenSearchServerless::SecurityPolicy]
    at: [/Policy]
    as: indented
    why: "[recorded]"
  - {types: [AWS::S3::AccessPoint, AWS::Oam::Sink], at: [/Policy], as: policy, why: "[recorded]"}
  - {types: [AWS::S3Tables::TableBucketPolicy], at: [/ResourcePolicy], as: policy, why: "[recorded]"}
  - types: [AWS::S3::BucketPolicy, AWS::SQS::QueueInlinePolicy, AWS::SNS::TopicInlinePolicy]
    at: [/PolicyDocument]
    as: policy
    why: &policy Services rewrite a resource's policy in the same way. [general]
  - {types: [AWS::KMS::Key], at: [/KeyPolicy], as: policy, why: *policy}
  - {types: [AWS::IAM::Role], at: [/AssumeRolePolicyDocument], as: policy, why: *policy}

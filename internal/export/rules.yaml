# What a template needs to know of a type, beyond its schema. A type is written without AWS::, and may end in *.
# A path has / between its steps and * for a list item. A pattern may have * for any text at either end.

# Resources that AWS makes by itself and no create can: those with a property that matches its pattern in `when`.
madeByAWS:
  - why: Each VPC comes with this group, and EC2 refuses the name.
    types: EC2::SecurityGroup
    when: {GroupName: default}
  - why: Each route table comes with the route to its own VPC.
    types: EC2::Route
    when: {GatewayId: local}
  - why: The prefix lists of services are listed beside the account's own.
    types: EC2::PrefixList
    when: {OwnerId: AWS}
  - why: IAM keeps these paths for service-linked roles and for Identity Center.
    types: IAM::Role
    when: {Path: /aws-service-role/* /aws-reserved/*}
  - why: AWS's own policies are listed beside the account's.
    types: IAM::ManagedPolicy
    when: {PolicyArn: "*:iam::aws:policy/*"}
  - why: KMS keeps this prefix for the keys of services.
    types: KMS::Alias
    when: {AliasName: alias/aws/*}
  - why: Each region has this bus.
    types: Events::EventBus
    when: {Name: default}
  - why: Each region has this group of schedules.
    types: Scheduler::ScheduleGroup
    when: {Name: default}
  - why: Each region has this work group.
    types: Athena::WorkGroup
    when: {Name: primary}
  - why: RDS makes a default group for each family, under a name with a dot, which it refuses from users.
    types: RDS::DBParameterGroup
    when: {DBParameterGroupName: default.*}
  - why: As for an instance's group.
    types: RDS::DBClusterParameterGroup
    when: {DBClusterParameterGroupName: default.*}
  - why: As for a parameter group, with a colon.
    types: RDS::OptionGroup
    when: {OptionGroupName: "default:*"}

# Members that a read has and a create must go without. Each of `drop` goes from the object `at` (the top, if none is
# given) when that has the member `beside` and matches `when`.
redundant:
  - why: A zone is given by its name or by its id, and only the name can follow the region.
    types: "*"
    drop: AvailabilityZoneId
    beside: AvailabilityZone
  - why: AWS's guide wants an IPv6 block wherever this is given, and false is what a subnet has without it.
    types: EC2::Subnet
    drop: AssignIpv6AddressOnCreation
    when: {AssignIpv6AddressOnCreation: "false"}
  - why: The subnet decides the zone.
    types: EC2::Instance
    drop: AvailabilityZone
    beside: SubnetId
  - why: The subnets decide the zones.
    types: AutoScaling::AutoScalingGroup
    drop: AvailabilityZones AvailabilityZoneIds
    beside: VPCZoneIdentifier
  - why: A classic load balancer takes subnets or zones.
    types: ElasticLoadBalancing::LoadBalancer
    drop: AvailabilityZones
    beside: Subnets
  - why: RDS refuses a zone for an instance that is in several.
    types: RDS::DBInstance
    drop: AvailabilityZone
    when: {MultiAZ: "true"}
  - why: An instance of a cluster has these from the cluster, and RDS refuses them on the instance.
    types: RDS::DBInstance
    drop: >-
      AllocatedStorage BackupRetentionPeriod DBName DeletionProtection EnableCloudwatchLogsExports
      EnableIAMDatabaseAuthentication KmsKeyId MasterUsername MultiAZ Port PreferredBackupWindow VPCSecurityGroups
    beside: DBClusterIdentifier
  - why: A recorded route to an internet gateway has the gateway's id in both, and a route takes one target.
    types: EC2::Route
    drop: VpcEndpointId
    when: {VpcEndpointId: igw-* vgw-* local}
  - why: The same, for a route to an endpoint.
    types: EC2::Route
    drop: GatewayId
    beside: VpcEndpointId
  - why: A route to an instance is one to its interface, and takes one target.
    types: EC2::Route
    drop: NetworkInterfaceId
    beside: InstanceId
  - why: A rule names a group by its id or by its name, and in a VPC only the id works.
    types: EC2::SecurityGroupIngress
    drop: GroupName
    beside: GroupId
  - why: As for the rule's own group.
    types: EC2::SecurityGroupIngress
    drop: SourceSecurityGroupName
    beside: SourceSecurityGroupId
  - why: As for a rule that is a resource.
    types: EC2::SecurityGroup
    at: SecurityGroupIngress/*
    drop: SourceSecurityGroupName
    beside: SourceSecurityGroupId
  - why: A recorded instance repeats its subnet and groups in its interface and by name, and EC2 takes one form.
    types: EC2::Instance
    drop: NetworkInterfaces SecurityGroups
    beside: SubnetId
  - why: A recorded instance lists here its root volume, which exists only once the instance does.
    types: EC2::Instance
    drop: Volumes
    beside: BlockDeviceMappings
  - why: A recorded interface has its addresses in a list, and also as counts and as one address.
    types: EC2::NetworkInterface
    drop: PrivateIpAddress SecondaryPrivateIpAddressCount
    beside: PrivateIpAddresses
  - why: A recorded gp2 volume shows its IOPS, which EC2 takes only for gp3, io1 and io2.
    types: EC2::Volume
    drop: Iops
    when: {VolumeType: gp2 st1 sc1 standard}
  - why: A recorded load balancer has its subnets in both forms, and takes one. A mapping can say more.
    types: ElasticLoadBalancingV2::LoadBalancer
    drop: Subnets
    beside: SubnetMappings
  - why: A launch template is named by its id or its name, and the read gives both.
    types: AutoScaling::AutoScalingGroup
    at: LaunchTemplate MixedInstancesPolicy/LaunchTemplate/LaunchTemplateSpecification
    drop: LaunchTemplateName
    beside: LaunchTemplateId
  - why: DynamoDB describes an on-demand table with a throughput of zero, which it refuses.
    types: DynamoDB::Table
    drop: ProvisionedThroughput
    when: {BillingMode: PAY_PER_REQUEST}

# The members that become parameters, of a required object whose schema does not say which it needs.
supplied:
  - why: Code is a zip in S3, an image or inline text, and a read shows none of them. An image has no Runtime.
    types: Lambda::Function
    at: Code
    members: ImageUri
    when: {PackageType: Image}
  - why: Any function that is not an image can take its code from S3.
    types: Lambda::Function
    at: Code
    members: S3Bucket S3Key
  - why: A read shows none of a template's data, and nearly every one has an image.
    types: EC2::LaunchTemplate
    at: LaunchTemplateData
    members: ImageId
  - why: A read does not show the subject, and nearly every one has a common name.
    types: ACMPCA::CertificateAuthority
    at: Subject
    members: CommonName

# Types that must wait for others of the types `after` that refer to something which they refer to.
dependsOn:
  - why: These fail until the gateway is attached to their VPC. AWS's guide asks for DependsOn.
    types: EC2::Route EC2::NatGateway EC2::EIPAssociation ElasticLoadBalancingV2::LoadBalancer
    after: EC2::VPCGatewayAttachment
  - why: A subnet's block must lie in one that the VPC already has.
    types: EC2::Subnet
    after: EC2::VPCCidrBlock
  - why: ECS refuses a target group that no load balancer uses yet.
    types: ECS::Service
    after: ElasticLoadBalancingV2::Listener ElasticLoadBalancingV2::ListenerRule
  - why: API Gateway refuses to deploy an API with no method.
    types: ApiGateway::Deployment
    after: ApiGateway::Method

# The member that holds a resource's name, where it is not called after the type.
namedBy:
  - why: Each definition is a revision of its family.
    types: ECS::TaskDefinition
    members: Family
  - why: Each version has its layer's name.
    types: Lambda::LayerVersion
    members: LayerName

# Optional names that a copy cannot share.
accountWideNames:
  - why: IAM has one set of names for all regions.
    types: IAM::Role IAM::User IAM::Group IAM::ManagedPolicy IAM::InstanceProfile

# Types that other services name in a member called after the type, such as S3Bucket, or TABLE_NAME in an environment.
namedAcrossServices:
  - why: No other type that users often name has the same noun.
    types: >-
      S3::Bucket IAM::Role IAM::InstanceProfile Logs::LogGroup Lambda::Function DynamoDB::Table SQS::Queue
      SNS::Topic Events::EventBus Kinesis::Stream AutoScaling::AutoScalingGroup EC2::KeyPair
  - why: An alarm's dimension or a scaling target names these so.
    types: >-
      Events::Rule ECS::Cluster ECS::Service RDS::DBInstance RDS::DBCluster ElastiCache::CacheCluster
      KinesisFirehose::DeliveryStream

# Read-only attributes, beside its own id and ARN, that belong to a resource and do not just repeat another's.
ownAttributes:
  - why: These are the resource's addresses, or name the parts that AWS makes with it.
    names: "*Url *URL *Uri *DomainName *DNSName *DnsName *Endpoint *FullName Address Default* Root* StreamArn"

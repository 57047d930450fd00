# What schemas do not say about making and deleting resources. A type is written without AWS::, and may end in *.

# Failures that pass by themselves, known by a part of their message in any letter case.
failures:
  - cause: role-not-ready
    why: >-
      IAM takes some seconds to show a new role or policy to other services. The texts are those that
      go-to-k/cdkd has met on AWS. They are broad, so they count only after a write to IAM in the same run.
    texts:
      - cannot be assumed
      - role defined for the function
      - execution role
      - trust policy
      - not authorized to perform
      - role validation failed
      - does not have required permissions
      - trusted entity
      - unable to assume
      - security token included in the request is invalid
      - invalid principal
      - principalnotfound
      - is not a valid role to allow sns
      - invalid value for the parameter policy
      - kms key is invalid for creategrant
      - invalid iam instance profile
      - invalid instanceprofile
      - failed to authorize instance profile
      - cannot access stream
      - please ensure the role can perform
      - authorized to assume the provided role
      - permissions required to assume the role
      - serviceaccessdeniedexception
      - "required permissions for: enhanced_monitoring"
      - adequate trust relationships
  - cause: role-not-ready
    why: A Flink application checks its role when it is made. The texts are from our knowledge of the service.
    texts: [sufficient privileges to assume the role, please check the role provided]
  - cause: in-use
    why: A deleted dependent, or its network interface, lingers. The texts are those that go-to-k/cdkd has met.
    texts:
      - dependencyviolation
      - has dependencies and cannot be deleted
      - because it is in use
      - has some mapped public address
  - cause: in-use
    why: Other services' words for the same, from our knowledge of them.
    texts: [has a dependent object, is currently in use, is still in use]
  - cause: parent-busy
    why: >-
      Lambda permissions, API Gateway v2 and S3 each take one write to a parent at a time, as go-to-k/cdkd has seen.
    texts: [concurrent update operation, concurrent modification, conflicting conditional operation]
  - cause: name-not-free
    why: SQS frees a deleted queue's name after 60 s, and a state machine is deleted in the background.
    texts: [queuedeletedrecently, after deleting a queue, state machine is being deleted, statemachinedeleting]

# Deletes that must wait for others, though no reference says so. All are from go-to-k/cdkd.
deleteAfter:
  - why: A gateway cannot be detached while a NAT gateway has a public address in the VPC.
    types: EC2::InternetGateway EC2::VPCGatewayAttachment
    after: EC2::NatGateway
  - why: A gateway cannot be deleted while it is attached.
    types: EC2::InternetGateway
    after: EC2::VPCGatewayAttachment
  - why: A VPC must be empty.
    types: EC2::VPC
    after: >-
      EC2::Subnet EC2::SecurityGroup EC2::RouteTable EC2::InternetGateway EC2::EgressOnlyInternetGateway
      EC2::NatGateway EC2::VPCGatewayAttachment
  - why: A subnet cannot go while it has associations, or a function's network interface.
    types: EC2::Subnet
    after: EC2::SubnetRouteTableAssociation EC2::SubnetNetworkAclAssociation Lambda::Function
  - why: A group cannot go while a rule names it, or a function's network interface has it.
    types: EC2::SecurityGroup
    after: EC2::SecurityGroupIngress EC2::SecurityGroupEgress Lambda::Function
  - why: A bus cannot go while it has rules.
    types: Events::EventBus
    after: Events::Rule
  - why: A work group cannot go while it has queries.
    types: Athena::WorkGroup
    after: Athena::NamedQuery
  - why: An alarm cannot go while a composite alarm's rule names it.
    types: CloudWatch::Alarm
    after: CloudWatch::CompositeAlarm

# Types with no tags, whose resources only link or configure others. delete --cascade takes one along when all that
# it names in the properties under `to` is being deleted, unless it has a value under `unless`. From our knowledge
# of the services.
attached:
  - why: Neither a VPC nor its gateway can go while they are attached.
    type: EC2::VPCGatewayAttachment
    to: {VpcId: EC2::VPC, InternetGatewayId: EC2::InternetGateway, VpnGatewayId: EC2::VPNGateway}
  - why: A route is an entry of its table. The local one cannot be deleted.
    type: EC2::Route
    to: {RouteTableId: EC2::RouteTable}
    unless: {GatewayId: local}
  - why: A route table cannot go while a subnet is associated with it.
    type: EC2::SubnetRouteTableAssociation
    to: {SubnetId: EC2::Subnet}
  - why: Two groups whose rules name each other cannot go until the rules have.
    type: EC2::SecurityGroupIngress
    to: {GroupId: EC2::SecurityGroup}
  - why: The same, outbound.
    type: EC2::SecurityGroupEgress
    to: {GroupId: EC2::SecurityGroup}
  - why: A file system cannot go while it has mount targets.
    type: EFS::MountTarget
    to: {FileSystemId: EFS::FileSystem}
  - why: An alias would keep its name until the key's waiting period has ended.
    type: KMS::Alias
    to: {TargetKeyId: KMS::Key}
  - why: A subscription outlives its topic for a time.
    type: SNS::Subscription
    to: {TopicArn: SNS::Topic}

# Attributes by which others refer to a resource, beyond its identifier and those named as its own ARN, id or URL.
handles:
  - why: An address in a DNS record, a firewall rule or a setting leads nowhere once the resource has gone.
    at:
      "*": "*PublicIp *DNSName *DnsName *DomainName *Endpoint *Endpoint.Address *EndPoint.Address"
  - why: A NAT gateway holds an address by this half of its identifier.
    at:
      EC2::EIP: AllocationId

# A create-only name tells a resource from the others of its type, within its parent. These come from our
# knowledge of the services.
names:
  # A create-only property whose name matches is taken to name the parent.
  parents: >-
    *Id *Arn *ARN *Identifier *Name *Version *Dimension *Namespace *Type Scope Cluster Project Registry Domain
    DomainOwner
  exceptions:
    - why: Several may have one name, or each create makes a new revision under it.
      repeats: true
      types: >-
        AmazonMQ::Configuration ApiGateway::ApiKey ApiGateway::RequestValidator AppConfig::DeploymentStrategy
        AppRunner::AutoScalingConfiguration AppRunner::ObservabilityConfiguration AppRunner::VpcConnector
        Athena::NamedQuery Bedrock::ApplicationInferenceProfile Bedrock::Blueprint CodeConnections::Connection
        CodeGuruReviewer::RepositoryAssociation CodeStarConnections::Connection DataPipeline::Pipeline
        DirectoryService::SimpleAD EMR::Step EMRServerless::Application EVS::Environment GreengrassV2::Deployment
        HealthImaging::Datastore HealthLake::FHIRDatastore Inspector::AssessmentTemplate IoTWireless::* IVS::*
        Kendra::Faq Macie::CustomDataIdentifier MediaConnect::* MediaLive::* NotificationsContacts::EmailContact
        Omics::ReferenceStore Route53::HostedZone Route53Profiles::* Route53Resolver::*
        StepFunctions::StateMachineAlias StorageGateway::TapePool
    - why: The name is unique in the region, whatever the other create-only properties are.
      types: >-
        Batch::ComputeEnvironment Batch::JobQueue ElasticLoadBalancingV2::LoadBalancer
        ElasticLoadBalancingV2::TargetGroup MSK::Cluster SageMaker::Model SageMaker::Domain
        StepFunctions::StateMachine
    - why: A zone may have several records of one name.
      types: Route53::RecordSet
      within: HostedZoneId HostedZoneName Type SetIdentifier
    - why: A node group's name is unique in its cluster.
      types: EKS::Nodegroup
      within: ClusterName
    - why: A rule's name is unique on its bus, which can be changed in place.
      types: Events::Rule
      within: EventBusName

# Parts whose Retain does not hold back the delete of their parent, under --allow-data-loss.
lostWithParent:
  - why: The CDK retains a stream by default, even in a log group that is to be deleted, and CloudFormation deletes the group.
    types: Logs::LogStream

# Types whose default DeletionPolicy is Snapshot in CloudFormation, unless they have the named property.
snapshotByDefault:
  - why: CloudFormation's user guide says so.
    types: RDS::DBCluster
  - why: The guide says so of an instance that is in no cluster.
    types: RDS::DBInstance
    unless: DBClusterIdentifier

# Writable values that AWS changes by itself, so that diff --drift is quiet about them. From AWS's documentation, as we know it.
movedByAWS:
  - why: Scaling sets the number of instances or tasks.
    at:
      AutoScaling::AutoScalingGroup: DesiredCapacity
      ECS::Service: DesiredCount
      EKS::Nodegroup: ScalingConfig/DesiredSize
      GameLift::Fleet: DesiredEC2Instances
  - why: Scaling sets the capacity.
    at:
      DynamoDB::Table: ProvisionedThroughput GlobalSecondaryIndexes/*/ProvisionedThroughput WarmThroughput
      RDS::DBInstance: AllocatedStorage
  - why: Minor versions are upgraded in the maintenance window.
    at:
      AmazonMQ::Broker: EngineVersion
      DMS::ReplicationInstance: EngineVersion
      ElastiCache::ReplicationGroup: EngineVersion
      Neptune::DBCluster: EngineVersion
      RDS::DBCluster: EngineVersion
      RDS::DBInstance: EngineVersion
      Redshift::Cluster: ClusterVersion
  - why: AWS rotates the certificate authority, and a failover moves the instance.
    at:
      RDS::DBInstance: CACertificateIdentifier AvailabilityZone
  - why: Services and Auto Scaling groups register their own targets.
    at:
      ElasticLoadBalancingV2::TargetGroup: Targets

# Reads that hold a credential, though the schema does not say so. The record never keeps these.
credentials:
  - why: The name says so.
    at:
      "*": "*Secret *Password *Passphrase *Token *PrivateKey *SecretKey *SecretAccessKey *PreSharedKey *AuthKey *ApiKey"
  - why: It is the key itself.
    at:
      ApiGateway::ApiKey: Value
      IVS::StreamKey: Value

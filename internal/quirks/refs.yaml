# What CloudFormation's Ref gives. A type is written without AWS::, and the first entry that fits counts.
#
#   whole      Types whose Ref is their whole identifier.
#   gives      For each type, the properties whose values make up its Ref.
#   separator  What stands between several of them.
#   without    The entry fits only a resource whose template leaves this property out.
#   rewrite    Regular expressions that are replaced in the result, in order.
#
# A type that is not here gives its identifier if that has one part, as 339 of 343 recorded types do. AWS's guide says
# otherwise of some, but where a recording could check such a claim, it was wrong six times in seven.
#
# A recording compares a real stack's physical id with a real read. They come from go-to-k/cdk-real-drift and
# localstack/localstack. The guide is AWS's CloudFormation user guide of September 2023.

- why: Recorded. The ARN ends in rule/NAME on the default bus, where Ref is NAME, and else in rule/BUS/NAME.
  gives:
    Events::Rule: Arn
  rewrite:
    - {from: '^.*?:rule/(default/)?', to: ''}
    - {from: '/([^/]*)$', to: '|$1'}

- why: Recorded. A read shows the default VPC for such a group, so only the template can tell.
  without: VpcId
  gives:
    EC2::SecurityGroup: GroupName

- why: Recorded. The read has it as Id, which the schema lacks.
  gives:
    EC2::TransitGatewayRouteTablePropagation: TransitGatewayAttachmentId TransitGatewayRouteTableId
  separator: _

- why: Recorded, with (none) for an empty path.
  whole:
    - ApiGateway::BasePathMapping
  rewrite:
    - {from: '\|$', to: '|(none)'}

- why: Recorded as an ARN, though the identifier is not one.
  gives:
    AppSync::GraphQLApi: Arn
    Batch::JobDefinition: JobDefinitionArn

- why: Recorded as one part of the identifier.
  gives:
    ApiGateway::Authorizer: AuthorizerId
    ApiGateway::Deployment: DeploymentId
    ApiGateway::DocumentationPart: DocumentationPartId
    ApiGateway::Model: Name
    ApiGateway::RequestValidator: RequestValidatorId
    ApiGateway::Resource: ResourceId
    ApiGateway::Stage: StageName
    ApiGatewayV2::ApiMapping: ApiMappingId
    ApiGatewayV2::Authorizer: AuthorizerId
    ApiGatewayV2::Deployment: DeploymentId
    ApiGatewayV2::Integration: IntegrationId
    ApiGatewayV2::IntegrationResponse: IntegrationResponseId
    ApiGatewayV2::Model: ModelId
    ApiGatewayV2::Route: RouteId
    ApiGatewayV2::RouteResponse: RouteResponseId
    ApiGatewayV2::Stage: StageName
    AppConfig::ConfigurationProfile: ConfigurationProfileId
    AppConfig::Deployment: DeploymentNumber
    AppConfig::Environment: EnvironmentId
    AppConfig::HostedConfigurationVersion: VersionNumber
    ApplicationAutoScaling::ScalingPolicy: Arn
    AutoScaling::LifecycleHook: LifecycleHookName
    AutoScaling::ScheduledAction: ScheduledActionName
    CodeDeploy::DeploymentGroup: DeploymentGroupName
    Cognito::UserPoolClient: ClientId
    Cognito::UserPoolDomain: Domain
    Cognito::UserPoolGroup: GroupName
    Cognito::UserPoolIdentityProvider: ProviderName
    Cognito::UserPoolResourceServer: Identifier
    Cognito::UserPoolUser: Username
    EC2::EIP: PublicIp
    EC2::VPCCidrBlock: Id
    ECS::Service: ServiceArn
    ElasticBeanstalk::ApplicationVersion: Id
    ElasticBeanstalk::ConfigurationTemplate: TemplateName
    GuardDuty::Filter: Name
    GuardDuty::IPSet: Id
    GuardDuty::PublishingDestination: Id
    GuardDuty::ThreatIntelSet: Id
    Logs::LogStream: LogStreamName
    Logs::MetricFilter: FilterName
    Logs::SubscriptionFilter: FilterName
    SSM::MaintenanceWindowTarget: WindowTargetId
    SSM::MaintenanceWindowTask: WindowTaskId

- why: Recorded as all the parts, with | between them.
  whole:
    - ApiGateway::DocumentationVersion
    - ApiGateway::Method
    - ApplicationAutoScaling::ScalableTarget
    - Bedrock::AgentAlias
    - Cassandra::Table
    - Cognito::UserPoolRiskConfigurationAttachment
    - Cognito::UserPoolUICustomizationAttachment
    - EC2::Route
    - EC2::SecurityGroupVpcAssociation
    - EC2::TransitGatewayRoute
    - EC2::TransitGatewayRouteTableAssociation
    - EC2::VPCGatewayAttachment
    - EC2::VPNConnectionRoute
    - EC2::VolumeAttachment
    - ECS::TaskSet
    - EKS::AccessEntry
    - EKS::Addon
    - ElasticLoadBalancingV2::TrustStoreRevocation
    - Events::EventBusPolicy
    - GuardDuty::ThreatEntitySet
    - GuardDuty::TrustedEntitySet
    - IAM::RolePolicy
    - IAM::UserPolicy
    - LakeFormation::PrincipalPermissions
    - Lambda::EventInvokeConfig
    - Lex::BotAlias
    - Lex::BotVersion
    - Logs::AccountPolicy
    - NetworkManager::Device
    - NetworkManager::Link
    - NetworkManager::Site
    - OpenSearchServerless::AccessPolicy
    - OpenSearchServerless::SecurityPolicy
    - ServiceCatalog::PortfolioPrincipalAssociation
    - ServiceCatalog::PortfolioProductAssociation
    - ServiceCatalog::TagOptionAssociation
    - ServiceCatalogAppRegistry::AttributeGroupAssociation
    - WAFv2::IPSet
    - WAFv2::RegexPatternSet
    - WAFv2::RuleGroup
    - WAFv2::WebACL
    - WAFv2::WebACLAssociation

- why: The authors of go-to-k/cdkd checked it on AWS. The guide says that it is the name.
  whole:
    - Athena::PreparedStatement

- why: The guide names one part.
  gives:
    GroundStation::MissionProfile: Arn

- why: The guide shows the parts with slashes between them.
  gives:
    EKS::FargateProfile: ClusterName FargateProfileName
    EKS::IdentityProviderConfig: ClusterName Type IdentityProviderConfigName
  separator: /

- why: The guide names all the parts, though for a few types in another order.
  whole:
    - AppStream::ApplicationEntitlementAssociation
    - AppStream::ApplicationFleetAssociation
    - AppStream::Entitlement
    - CleanRooms::ConfiguredTableAssociation
    - Cognito::IdentityPoolPrincipalTag
    - ControlTower::EnabledControl
    - CustomerProfiles::Integration
    - CustomerProfiles::ObjectType
    - Detective::MemberInvitation
    - EC2::IPAMAllocation
    - EC2::IPAMPoolCidr
    - EC2::LocalGatewayRoute
    - EC2::NetworkPerformanceMetricSubscription
    - IoTTwinMaker::ComponentType
    - IoTTwinMaker::Entity
    - IoTTwinMaker::Scene
    - Kendra::DataSource
    - Kendra::Faq
    - LakeFormation::DataCellsFilter
    - LakeFormation::TagAssociation
    - MediaConnect::BridgeOutput
    - MediaConnect::BridgeSource
    - MediaConnect::FlowVpcInterface
    - MediaPackageV2::ChannelPolicy
    - MediaPackageV2::OriginEndpointPolicy
    - NetworkManager::CustomerGatewayAssociation
    - NetworkManager::LinkAssociation
    - NetworkManager::TransitGatewayRegistration
    - RefactorSpaces::Application
    - RefactorSpaces::Route
    - RefactorSpaces::Service
    - Route53::KeySigningKey
    - SSO::Assignment
    - SSO::PermissionSet
    - SageMaker::App
    - SageMaker::UserProfile
    - Signer::ProfilePermission
    - Timestream::Table
    - VerifiedPermissions::PolicyTemplate

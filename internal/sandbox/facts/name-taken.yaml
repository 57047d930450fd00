# The name-taken fault. The marks of evidence are explained in in-use.yaml.

# A create fails when another resource of the type has the same values of `properties`, of which the first must be
# set. With `seconds`, it fails instead for that long after such a resource was deleted.
names:
  - types: [AWS::SQS::Queue]
    properties: [QueueName]
    seconds: 60
    code: GeneralServiceException
    message: >-
      You must wait 60 seconds after deleting a queue before you can create another with the same name.
      (Service: AmazonSQS; Status Code: 400; Error Code: AWS.SimpleQueueService.QueueDeletedRecently)
    why: SQS frees a name after 60 s. [cdkd]
  - types: [AWS::StepFunctions::StateMachine]
    properties: [StateMachineName]
    seconds: 20
    code: GeneralServiceException
    message: "State Machine is being deleted: '{id}' (Service: AWSStepFunctions; Status Code: 400; Error Code: StateMachineDeleting)"
    why: The name is freed late. [cdkd] The time is a guess, and the text [general].
  - types: [AWS::Kinesis::Stream, AWS::Pipes::Pipe]
    properties: [Name]
    seconds: 10
    code: AlreadyExists
    message: "{id} already exists."
    why: The name is freed late. [cdkd] The time is a guess, and the text [general].

  - types: [AWS::EC2::SecurityGroup]
    properties: [GroupName, VpcId]
    code: AlreadyExists
    message: The security group '{id}' already exists for the VPC
    why: A group's identifier is generated, but its name is unique in its VPC. [general]
  - types: [AWS::EC2::Subnet]
    properties: [CidrBlock, VpcId]
    code: AlreadyExists
    message: The CIDR '{id}' conflicts with another subnet
    why: Two subnets of a VPC cannot share addresses. [general]
  - types: [AWS::EC2::SubnetRouteTableAssociation]
    properties: [SubnetId]
    code: AlreadyExists
    message: the specified association for subnet {id} conflicts with an existing association
    why: A subnet has one route table, which is why the schema says to delete first. [general]
  - types: [AWS::EC2::LaunchTemplate]
    properties: [LaunchTemplateName]
    code: AlreadyExists
    message: Launch template name already in use.
    why: The identifier is generated, but the name is unique. [general]
  - types: [AWS::ElasticLoadBalancingV2::LoadBalancer, AWS::ElasticLoadBalancingV2::TargetGroup, AWS::SecretsManager::Secret]
    properties: [Name]
    code: AlreadyExists
    message: "{id} already exists."
    why: The ARN has a random part, but the name is unique. [general]
  - types: [AWS::CloudFormation::Stack]
    properties: [StackName]
    code: AlreadyExists
    message: Stack [{id}] already exists
    why: The ARN has a random part, but the name is unique. [general]

# The in-use fault. A resource holds another when a writable value of it is the other's ARN or generated identifier.
# A name that a user chose counts only within one service, under a key that is named after the type.
#
# In every file here, [cdkd] is go-to-k/cdkd, whose authors test on real AWS, [recorded] is a response recorded from
# AWS, and [general] is common knowledge of the service that no source was opened for. Of a message marked [cdkd],
# that project confirms the telling phrase; the words around it, and the codes, are [general].

# Keys, by their endings, under which a value names a resource without holding it.
mentions:
  - types: ["*"]
    keys: [Tags, Description]
    why: A label is free text. [general]
  - types: ["*"]
    keys: [Statement, SourceArn, RedriveAllowPolicy, EventPattern, Environment, EnvironmentVariables]
    why: >-
      Permissions, filters and settings may name what does not exist. Templates spell such ARNs out to avoid a
      circular dependency, so holding them would leave no order in which to delete. [general]

# More ways to refer to a type: its attributes that count anywhere, and keys under which any service gives its name.
aliases:
  - types: [AWS::EC2::EIP]
    attributes: [AllocationId]
    why: A NAT gateway holds an address by this half of its identifier. [general]
  - types: [AWS::CloudWatch::Alarm, AWS::CloudWatch::CompositeAlarm]
    keys: [AlarmRule]
    why: An alarm goes after each composite alarm whose rule names it. [cdkd]
  - types: [AWS::IAM::Role, AWS::IAM::InstanceProfile, AWS::S3::Bucket, AWS::Logs::LogGroup]
    keys: ["{noun}"]
    why: Many services take these by name, and no other service has a type of the same name to confuse them with. [general]

# How the delete fails. The first entry for the type is used.
inUse:
  - types: [AWS::EC2::VPC]
    code: InvalidRequest
    message: "The vpc '{id}' has dependencies and cannot be deleted. (Service: Ec2, Status Code: 400)"
    why: A VPC goes after its subnets, groups, route tables and attachments. [cdkd]
  - types: [AWS::EC2::Subnet]
    code: InvalidRequest
    message: "The subnet '{id}' has dependencies and cannot be deleted. (Service: Ec2, Status Code: 400)"
    why: A subnet goes after its associations and network interfaces. [cdkd]
  - types: [AWS::EC2::*]
    code: GeneralServiceException
    message: "resource {id} has a dependent object (Service: AmazonEC2; Status Code: 400; Error Code: DependencyViolation)"
    why: EC2's one code for whatever is still used. [cdkd]
  - types: ["*"]
    code: GeneralServiceException
    message: "Cannot delete {id} because it is in use."
    why: The phrase that several services share. [cdkd]

# A resource that has the property `when` is held by the end of a chain. The first type of `through` refers to the
# value of `from`, and each other type to the one before it.
indirect:
  - types: [AWS::EC2::VPCGatewayAttachment]
    when: InternetGatewayId
    from: VpcId
    through: [AWS::EC2::Subnet, AWS::EC2::NatGateway]
    code: GeneralServiceException
    message: "Network {id} has some mapped public address(es). Please unmap those public address(es) before detaching the gateway."
    why: The attachment, and so its gateway, goes after the NAT gateways of the VPC. [cdkd]

# What a property refers to stays in use for a time after the resource is deleted or has let go of it.
lingering:
  - types: [AWS::Lambda::Function]
    property: VpcConfig
    seconds: 15
    why: A function's network interface outlives it. [cdkd] That can take many minutes, which would only slow a test.

# A write fails while another is running on the parent that this property names, by name or by ARN.
busyParents:
  - types: [AWS::Lambda::Permission]
    property: FunctionName
    code: ResourceConflict
    message: The function could not be updated due to a concurrent update operation.
    why: Each permission rewrites the function's one policy. [cdkd]
  - types: [AWS::ApiGatewayV2::*]
    property: ApiId
    code: GeneralServiceException
    message: Unable to complete operation due to concurrent modification. Please try again later.
    why: An API takes one change at a time. [cdkd]
  - types: [AWS::S3::BucketPolicy]
    property: Bucket
    code: GeneralServiceException
    message: &s3 A conflicting conditional operation is currently in progress against this resource. Please try again.
    why: A bucket takes one change of its settings at a time. [cdkd]
  - types: [AWS::S3::Bucket]
    property: BucketName
    code: GeneralServiceException
    message: *s3
    why: The same, from the bucket's side. [cdkd]

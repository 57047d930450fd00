# The siblings fault. The marks of evidence are explained in in-use.yaml; [drift] is go-to-k/cdk-real-drift,
# which showed it on AWS.

# The `list` of a parent, one of `types`, shows an item for each resource of the type `from` whose property `parent`
# is the parent's identifier, or a list that holds it. The item is that resource's property `value`, or else an object
# of its properties `key`, which tell one item from another, and `others`.
siblings:
  - types: [AWS::EC2::SecurityGroup]
    list: SecurityGroupIngress
    from: AWS::EC2::SecurityGroupIngress
    parent: GroupId
    key: [IpProtocol, FromPort, ToPort, CidrIp, CidrIpv6, SourceSecurityGroupId, SourcePrefixListId]
    others: [Description, SourceSecurityGroupOwnerId]
    why: EC2 keeps one set of rules for a group, whoever added them. [drift]
  - types: [AWS::EC2::SecurityGroup]
    list: SecurityGroupEgress
    from: AWS::EC2::SecurityGroupEgress
    parent: GroupId
    key: [IpProtocol, FromPort, ToPort, CidrIp, CidrIpv6, DestinationSecurityGroupId, DestinationPrefixListId]
    others: [Description]
    why: As for the rules that let traffic in. [drift]

  - {types: [AWS::IAM::Role], list: Policies, from: AWS::IAM::RolePolicy, parent: RoleName,
     key: [PolicyName], others: [PolicyDocument], why: &inline "IAM keeps one set of inline policies, by name. [drift]"}
  - {types: [AWS::IAM::User], list: Policies, from: AWS::IAM::UserPolicy, parent: UserName,
     key: [PolicyName], others: [PolicyDocument], why: *inline}
  - {types: [AWS::IAM::Group], list: Policies, from: AWS::IAM::GroupPolicy, parent: GroupName,
     key: [PolicyName], others: [PolicyDocument], why: *inline}
  - {types: [AWS::IAM::Role], list: Policies, from: AWS::IAM::Policy, parent: Roles,
     key: [PolicyName], others: [PolicyDocument], why: *inline}
  - {types: [AWS::IAM::User], list: Policies, from: AWS::IAM::Policy, parent: Users,
     key: [PolicyName], others: [PolicyDocument], why: *inline}
  - {types: [AWS::IAM::Group], list: Policies, from: AWS::IAM::Policy, parent: Groups,
     key: [PolicyName], others: [PolicyDocument], why: *inline}

  - {types: [AWS::IAM::Role], list: ManagedPolicyArns, from: AWS::IAM::ManagedPolicy, parent: Roles,
     value: PolicyArn, why: &attached "An attachment is one fact, whichever side made it. [drift]"}
  - {types: [AWS::IAM::User], list: ManagedPolicyArns, from: AWS::IAM::ManagedPolicy, parent: Users,
     value: PolicyArn, why: *attached}
  - {types: [AWS::IAM::Group], list: ManagedPolicyArns, from: AWS::IAM::ManagedPolicy, parent: Groups,
     value: PolicyArn, why: *attached}
  - {types: [AWS::IAM::ManagedPolicy], list: Roles, from: AWS::IAM::Role, parent: ManagedPolicyArns,
     value: RoleName, why: &mirrored "The same attachment, read from the policy. [general]"}
  - {types: [AWS::IAM::ManagedPolicy], list: Users, from: AWS::IAM::User, parent: ManagedPolicyArns,
     value: UserName, why: *mirrored}
  - {types: [AWS::IAM::ManagedPolicy], list: Groups, from: AWS::IAM::Group, parent: ManagedPolicyArns,
     value: GroupName, why: *mirrored}

  - types: [AWS::SNS::Topic]
    list: Subscription
    from: AWS::SNS::Subscription
    parent: TopicArn
    key: [Endpoint, Protocol]
    why: Topics that were declared with no subscription read back with those of other resources. [recorded]
  - types: [AWS::EC2::VPC]
    list: Ipv6CidrBlocks
    from: AWS::EC2::VPCCidrBlock
    parent: VpcId
    value: Ipv6CidrBlock
    why: A new VPC reads with none [recorded], and has one only after its VPCCidrBlock (aws/aws-cdk#28902).

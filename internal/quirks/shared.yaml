# Lists that other resources add to. A read shows every item, whoever added it.
#
# An entry names the `list` of a `type`, and the types that add to it. Each resource of a type `from` adds an item for
# each resource that its property `parent` names. The item is that resource's `value`, or each text in it, or else an
# object that its properties `key` tell from the others. Those of `filledIn` come from its read if they were not given.
# AWS puts the `defaults` in a list until that is first given.

- type: AWS::EC2::SecurityGroup
  list: SecurityGroupIngress
  why: EC2 keeps one set of rules for a group. Shown on AWS by go-to-k/cdk-real-drift.
  siblings:
    - from: AWS::EC2::SecurityGroupIngress
      parent: GroupId
      key: &rule [IpProtocol, FromPort, ToPort, CidrIp, CidrIpv6, SourceSecurityGroupId, SourcePrefixListId]
      filledIn: [SourceSecurityGroupId] # for a rule that gives its source by name
    - {from: AWS::EC2::SecurityGroupIngress, parent: GroupName, key: *rule, filledIn: [SourceSecurityGroupId]}

- type: AWS::EC2::SecurityGroup
  list: SecurityGroupEgress
  why: As for inbound rules. A group that is given no outbound rule gets one that allows everything.
  defaults: ['{"IpProtocol": "-1", "CidrIp": "0.0.0.0/0"}', '{"IpProtocol": "-1", "CidrIpv6": "::/0"}']
  siblings:
    - from: AWS::EC2::SecurityGroupEgress
      parent: GroupId
      key: [IpProtocol, FromPort, ToPort, CidrIp, CidrIpv6, DestinationSecurityGroupId, DestinationPrefixListId]

- type: AWS::IAM::Role
  list: Policies
  why: &inline IAM keeps one set of inline policies, by name. Shown on AWS by go-to-k/cdk-real-drift.
  siblings:
    - {from: AWS::IAM::RolePolicy, parent: RoleName, key: [PolicyName]}
    - {from: AWS::IAM::Policy, parent: Roles, key: [PolicyName]}

- type: AWS::IAM::User
  list: Policies
  why: *inline
  siblings:
    - {from: AWS::IAM::UserPolicy, parent: UserName, key: [PolicyName]}
    - {from: AWS::IAM::Policy, parent: Users, key: [PolicyName]}

- type: AWS::IAM::Group
  list: Policies
  why: *inline
  siblings:
    - {from: AWS::IAM::GroupPolicy, parent: GroupName, key: [PolicyName]}
    - {from: AWS::IAM::Policy, parent: Groups, key: [PolicyName]}

- type: AWS::IAM::Role
  list: ManagedPolicyArns
  why: &attached An attachment is one fact, which either side can make and both sides read.
  siblings: [{from: AWS::IAM::ManagedPolicy, parent: Roles, value: PolicyArn}]

- type: AWS::IAM::User
  list: ManagedPolicyArns
  why: *attached
  siblings: [{from: AWS::IAM::ManagedPolicy, parent: Users, value: PolicyArn}]

- type: AWS::IAM::Group
  list: ManagedPolicyArns
  why: *attached
  siblings: [{from: AWS::IAM::ManagedPolicy, parent: Groups, value: PolicyArn}]

- type: AWS::IAM::ManagedPolicy
  list: Roles
  why: *attached
  siblings: [{from: AWS::IAM::Role, parent: ManagedPolicyArns, value: RoleName}]

- type: AWS::IAM::ManagedPolicy
  list: Users
  why: *attached
  siblings: [{from: AWS::IAM::User, parent: ManagedPolicyArns, value: UserName}]

- type: AWS::IAM::ManagedPolicy
  list: Groups
  why: *attached
  siblings: [{from: AWS::IAM::Group, parent: ManagedPolicyArns, value: GroupName}]

- type: AWS::IAM::User
  list: Groups
  why: A membership is one fact, whichever resource made it. Not confirmed on AWS.
  siblings: [{from: AWS::IAM::UserToGroupAddition, parent: Users, value: GroupName}]

- type: AWS::SNS::Topic
  list: Subscription
  why: Recorded topics that were declared with no subscription read back with those of other resources.
  siblings: [{from: AWS::SNS::Subscription, parent: TopicArn, key: [Endpoint, Protocol]}]

- type: AWS::AutoScaling::AutoScalingGroup
  list: LifecycleHookSpecificationList
  why: A group has one set of hooks, by name. Not confirmed on AWS.
  siblings: [{from: AWS::AutoScaling::LifecycleHook, parent: AutoScalingGroupName, key: [LifecycleHookName]}]

- type: AWS::ECS::Cluster
  list: CapacityProviders
  why: Both types write the cluster's one set of providers. Not confirmed on AWS.
  siblings: [{from: AWS::ECS::ClusterCapacityProviderAssociations, parent: Cluster, value: CapacityProviders}]

- type: AWS::ElasticLoadBalancingV2::TargetGroup
  list: Targets
  why: ECS services and Auto Scaling groups register targets that no property of theirs names. Not confirmed on AWS.

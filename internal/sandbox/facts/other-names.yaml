# A property whose value stands for the identifier, in calls and in a sibling's parent, unless the resource has another.
otherNames:
  - types: [AWS::EC2::SecurityGroup]
    property: GroupName
    unless: VpcId
    why: >-
      CloudFormation's physical id for a group in the default VPC is its name [recorded], and EC2 takes such a group by
      name. [general] That Cloud Control does too is inferred from those two.

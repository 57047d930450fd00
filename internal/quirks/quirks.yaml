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
#   spelling      any-case, trailing-dot, trimmed, network, version or latest.
#   omitted       A value that means the same as no value.
#   defaults      Members that AWS adds to the objects of free-form JSON.
#   transform     Stands in for the schema's propertyTransform; "" turns it off.
#   alternatives  Members of which one stands at a time; all of them when there is no list.
#   twin          AWS returns the second member beside the first and refuses both together.
#   owned-tags    Tag keys, or prefixes, that a service puts on resources. The path is "-".
#
# A hidden change is worse than a false difference: add only what cannot make
# two different settings look equal.

- rule: transform
  why: The schema's expression misspells icmp, so it turns every ICMP type and code into -1.
  with: "$lowercase($string(IpProtocol)) in ['tcp', 'udp', 'icmp', 'icmpv6', '6', '17', '1', '58'] ? FromPort : -1"
  at:
    AWS::EC2::SecurityGroup*: FromPort

- rule: transform
  why: The schema's expression misspells icmp, so it turns every ICMP type and code into -1.
  with: "$lowercase($string(IpProtocol)) in ['tcp', 'udp', 'icmp', 'icmpv6', '6', '17', '1', '58'] ? ToPort : -1"
  at:
    AWS::EC2::SecurityGroup*: ToPort

- rule: alternatives
  why: WAF takes exactly one action, statement, field or pattern, and the schema allows several.
  at:
    AWS::WAFv2::WebACL: /DefaultAction Rules/*/Action OverrideAction ActionToUse
    AWS::WAFv2::RuleGroup: Rules/*/Action
    AWS::WAFv2::*: Statement Statements/* ScopeDownStatement FieldToMatch MatchPattern CustomKeys/* RedactedFields/*

- rule: twin
  why: WAF returns the search string in both forms and refuses a statement that has both.
  with: SearchString SearchStringBase64
  at:
    AWS::WAFv2::*: ByteMatchStatement

- rule: set
  why: A network is the same whatever the order of its subnets and security groups.
  at:
    "*": SubnetIds Subnets SecurityGroupIds SecurityGroups VpcSecurityGroupIds VPCSecurityGroups

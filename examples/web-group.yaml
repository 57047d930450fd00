# A security group that lists one rule of its own.
Type: AWS::EC2::SecurityGroup
Properties:
  GroupDescription: Web servers
  SecurityGroupIngress:
    - {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 0.0.0.0/0}

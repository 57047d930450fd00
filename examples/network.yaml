Description: A network that other deployments build on.

Resources:
  Vpc:
    Type: AWS::EC2::VPC
    Properties:
      CidrBlock: 10.0.0.0/16

  Subnet:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref Vpc
      CidrBlock: 10.0.0.0/24
      AvailabilityZone: !Select [0, !GetAZs ""]

Outputs:
  Subnet:
    Value: !Ref Subnet
    Export:
      Name: !Sub ${AWS::StackName}-subnet

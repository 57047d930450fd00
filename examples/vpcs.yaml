- Type: AWS::EC2::VPC
  Name: Staging
  Properties: {CidrBlock: 10.1.0.0/16}
- Type: AWS::EC2::VPC
  Properties: {CidrBlock: 10.2.0.0/16}

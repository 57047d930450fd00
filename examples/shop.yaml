# A network and a log group, for the manual's page on working as a team.
Parameters:
  Retention:
    Type: Number
    Default: 7

Resources:
  Vpc:
    Type: AWS::EC2::VPC
    Properties:
      CidrBlock: 10.0.0.0/16

  Web:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: The shop's web servers
      VpcId: !Ref Vpc

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      LogGroupName: !Sub /shop/${AWS::StackName}
      RetentionInDays: !Ref Retention

Outputs:
  WebGroup:
    Value: !Ref Web

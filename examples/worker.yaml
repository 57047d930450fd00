Description: An instance in the subnet of network.yaml, and a connection that holds a secret.

Parameters:
  Image:
    Type: AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>
    Default: /images/worker

Resources:
  Worker:
    Type: AWS::EC2::Instance
    Properties:
      ImageId: !Ref Image
      InstanceType: t3.micro
      SubnetId: !ImportValue network-subnet

  Partner:
    Type: AWS::Events::Connection
    Properties:
      AuthorizationType: API_KEY
      AuthParameters:
        ApiKeyAuthParameters:
          ApiKeyName: x-api-key
          ApiKeyValue: "{{resolve:secretsmanager:partner:SecretString:key}}"

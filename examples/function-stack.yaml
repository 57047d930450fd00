# A Lambda function whose code is the folder greeter, beside this file.
#
#   ccctl apply -f examples/function-stack.yaml --s3-bucket my-artifacts --sandbox
#
# In AWS, name a bucket of your own in the same region.
AWSTemplateFormatVersion: "2010-09-09"
Description: A function from a local folder, with its role and log group

Resources:
  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 14

  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal:
              Service: lambda.amazonaws.com
            Action: sts:AssumeRole
      Policies:
        - PolicyName: write-logs
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt Logs.Arn

  Function:
    Type: AWS::Lambda::Function
    Properties:
      Code: greeter
      Runtime: python3.13
      Handler: index.handler
      Role: !GetAtt Role.Arn
      LoggingConfig:
        LogGroup: !Ref Logs

Outputs:
  FunctionName:
    Value: !Ref Function

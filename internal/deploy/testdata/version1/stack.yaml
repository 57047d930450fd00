Parameters:
  Password: {Type: String, NoEcho: true}
  Stage: {Type: String, Default: new}
Resources:
  Secret:
    Type: AWS::SecretsManager::Secret
    Properties:
      Description: !Ref Stage
      SecretString: !Sub "${Password}-${Stage}"
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      KmsMasterKeyId: Alias/aws/sqs
      Tags: [{Key: stage, Value: !Ref Stage}]
      RedriveAllowPolicy: {note: !Ref Password}

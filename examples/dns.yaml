# A zone with one record. Cloud Control cannot make a record, so a stack holds it.
#
#   ccctl apply -f examples/dns.yaml --allow-stacks --sandbox
Parameters:
  Domain: {Type: String, Default: example.com}
  Host: {Type: String, Default: www}
  TTL: {Type: Number, Default: 300}

Resources:
  Zone:
    Type: AWS::Route53::HostedZone
    Properties:
      Name: !Ref Domain

  Record:
    Type: AWS::Route53::RecordSet
    Properties:
      HostedZoneId: !Ref Zone
      Name: !Sub ${Host}.${Domain}
      Type: A
      TTL: !Ref TTL
      ResourceRecords: [192.0.2.1]

Outputs:
  Address:
    Value: !Ref Record

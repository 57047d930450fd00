# The role-lag fault. The marks of evidence are explained in in-use.yaml.

# Types that cannot be used for some seconds after they are made. A write uses one when it gives its ARN as the
# Principal of a policy, or, outside IAM, its ARN or name under a key that holds the word in `key`.
principals:
  - {types: [AWS::IAM::Role], key: Role, seconds: 8, why: "About 8 s has been measured. [cdkd]"}
  - {types: [AWS::IAM::InstanceProfile], key: InstanceProfile, seconds: 8, why: "It spreads as a role does. [cdkd]"}
  - {types: [AWS::IAM::User], seconds: 8, why: "A new user is an invalid principal too. [general]"}

# How the write fails. The first entry for the type is used, and one with no code does not fail.
roleChecks:
  - types: [AWS::ECS::TaskDefinition, AWS::EC2::LaunchTemplate]
    why: The role is not tried until something is started from these. [general]
  - types: [AWS::Lambda::*]
    code: InvalidRequest
    message: "The role defined for the function cannot be assumed by Lambda. (Service: Lambda, Status Code: 400)"
    why: "[cdkd]"
  - types: [AWS::KinesisFirehose::*]
    code: InvalidRequest
    message: Firehose is unable to assume role {id}. Please check the role provided.
    why: "[cdkd]"
  - types: [AWS::Glue::*]
    code: InvalidRequest
    message: Service is unable to assume provided role. Please verify role's TrustPolicy.
    why: "[cdkd]"
  - types: [AWS::S3::*, AWS::IAM::*]
    code: InvalidRequest
    message: Invalid principal in policy
    why: "[cdkd]"
  - types: [AWS::SNS::Subscription]
    code: InvalidRequest
    message: "Invalid parameter: {id} is not a valid role to allow SNS to write to the endpoint"
    why: "[cdkd]"
  - types: [AWS::SNS::*]
    code: InvalidRequest
    message: "Invalid parameter: Policy Error: PrincipalNotFound"
    why: "[cdkd]"
  - types: [AWS::SQS::*]
    code: InvalidRequest
    message: Invalid value for the parameter Policy.
    why: "[cdkd]"
  - types: [AWS::KMS::*]
    code: InvalidRequest
    message: Policy contains a statement with one or more invalid principals.
    why: "[cdkd]"
  - types: [AWS::EC2::Instance, AWS::AutoScaling::LaunchConfiguration]
    code: InvalidRequest
    message: Value ({id}) for parameter iamInstanceProfile is invalid. Invalid IAM Instance Profile name
    why: "[cdkd]"
  - types: [AWS::Pipes::Pipe]
    code: InvalidRequest
    message: Cannot access stream. Please ensure the role can perform the GetRecords and DescribeStream actions.
    why: The text for whatever polls a stream. [cdkd]
  - types: [AWS::StepFunctions::*]
    code: AccessDenied
    message: Neither the global service principal states.amazonaws.com, nor the regional one is authorized to assume the provided role.
    why: "[cdkd]"
  - types: [AWS::CodeDeploy::*, AWS::ECS::*]
    code: InvalidRequest
    message: The service does not have the permissions required to assume the role {id}.
    why: "[cdkd]"
  - types: [AWS::RDS::*]
    code: InvalidRequest
    message: "IAM role ARN value is invalid or does not include the required permissions for: ENHANCED_MONITORING"
    why: "[cdkd]"
  - types: [AWS::CloudTrail::*]
    code: InvalidRequest
    message: Access denied. Verify in IAM that the role has adequate trust relationships.
    why: "[cdkd]"
  - types: ["*"]
    code: InvalidRequest
    message: The role {id} cannot be assumed by the service.
    why: The phrase that most services share. [cdkd]

"""A team's backup and restore, by the steps in docs/deployment.md."""

import shutil
import subprocess

import boto3

from services import program

DATABASES = "mlflow", "prefect", "optuna"
WORKSPACE_FILES = "params.yaml", "dvc.yaml", ".dvc/config", ".gistmill/datasets/*/*.dvc"


def back_up(settings, workspace, backup):
    backup.mkdir()
    address = settings["GISTMILL_OPTUNA_STORAGE"].split("/")[2]
    for name in DATABASES:
        options = "--format=custom", f"--file={name}.dump", f"postgresql://{address}/{name}"
        subprocess.run([program("pg_dump"), *options], cwd=backup, check=True)
    for item in (bucket := open_bucket(settings)).objects.all():
        (file := backup / "bucket" / item.key).parent.mkdir(parents=True, exist_ok=True)
        bucket.download_file(item.key, file)
    for file in (file for pattern in WORKSPACE_FILES for file in workspace.glob(pattern)):
        copy = backup / "workspace" / file.relative_to(workspace)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)


def restore(backup, address, s3_access):
    bucket = open_bucket(s3_access)
    for file in (backup / "bucket").rglob("*"):
        if file.is_file():
            bucket.upload_file(file, file.relative_to(backup / "bucket").as_posix())
    for name in DATABASES:
        options = "--clean", "--if-exists", f"--dbname=postgresql://{address}/{name}"
        subprocess.run([program("pg_restore"), *options, f"{name}.dump"], cwd=backup, check=True)


def open_bucket(settings):
    return boto3.resource(
        "s3",
        endpoint_url=settings["AWS_ENDPOINT_URL"],
        aws_access_key_id=settings["AWS_ACCESS_KEY_ID"],
        aws_secret_access_key=settings["AWS_SECRET_ACCESS_KEY"],
        region_name=settings["AWS_DEFAULT_REGION"],
    ).Bucket("data")

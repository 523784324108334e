import os
import socket
import subprocess

import deltalake
import pytest

import varve


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    if "VARVE_MINIO" not in os.environ and "CI" not in os.environ:
        pytest.skip("VARVE_MINIO is not set")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    for name, value in {
        **dict.fromkeys(("MINIO_ROOT_USER", "AWS_ACCESS_KEY_ID"), "dummy"),
        **dict.fromkeys(("MINIO_ROOT_PASSWORD", "AWS_SECRET_ACCESS_KEY"), "dummy-Secret-8"),
        **dict.fromkeys(("MINIO_UPDATE", "MINIO_BROWSER"), "off"),
        **dict.fromkeys(("AWS_EC2_METADATA_DISABLED", "AWS_ALLOW_HTTP"), "true"),
        "AWS_ENDPOINT_URL": f"http://{address}",
        "AWS_REGION": "us-east-1",
        "HOME": str(tmp_path),
    }.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "data/bucket").mkdir(parents=True)
    command = [os.environ["VARVE_MINIO"], "server", tmp_path / "data", "--address", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        assert any(b"API: " in line for line in server.stdout)
        yield "s3://bucket"
        server.kill()


def test_delta_rs_and_varve_share_a_table_in_a_bucket(bucket):
    with varve.connect(f"{bucket}/lake") as lake:
        lake.sql(
            "CREATE TABLE t TBLPROPERTIES (delta.checkpointInterval = 2) AS SELECT * FROM range(3)"
        )
        lake.sql("CREATE HISTORY h FROM COMMITS t KEY (id)")
        lake.sql("DELETE FROM t WHERE id = 0; INSERT INTO t VALUES (3)")
        deltalake.write_deltalake(f"{bucket}/lake/t", lake.sql("SELECT 4L id"), mode="append")
        deltalake.DeltaTable(f"{bucket}/lake/t").create_checkpoint()
        lake.refresh()
        theirs = deltalake.DeltaTable(f"{bucket}/lake/h").to_pyarrow_table().sort_by("id")
        assert theirs["isactive"].to_pylist() == [False, True, True, True, True]
        assert theirs.to_pylist() == lake.history("h").versions().to_arrow().to_pylist()

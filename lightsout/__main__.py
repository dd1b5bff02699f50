from lightsout.cli import app

app(prog_name="lightsout")
